"""What every floor needs: errors, folders, names, validation and safe writes."""
