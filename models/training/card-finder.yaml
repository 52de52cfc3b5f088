# Uncovered cards, 22 to 85 px wide. Keypoints: the middle, then both half-sides at doubled angles.
nc: 2
kpt_shape: [3, 2]
reg_max: 1
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [24, 3, 2]]
  - [-1, 1, Conv, [24, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]]
  - [-1, 1, Conv, [96, 3, 1]]
head:
  - [[-1], 1, Pose, [nc, kpt_shape]]
