# Corner indices, 14 to 50 px tall. Keypoints: the middle, then the ends of both half-sides.
nc: 1
kpt_shape: [3, 2]
reg_max: 1
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]]
head:
  - [[-1], 1, Pose, [nc, kpt_shape]]
