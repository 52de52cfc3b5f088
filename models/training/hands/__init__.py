"""What the arm finder learns from: cut-outs of people, real and rendered, and the tables to lay them over."""
