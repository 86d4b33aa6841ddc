"""Pooling, resizing, sampling and padding."""

import torch.nn.functional as F
from culimit import axis, operator, tensor
from torch import Tensor

lines = operator(x=tensor("N C L"), backward=True)
images = operator(x=tensor("N C H W"), backward=True)
volumes = operator(x=tensor("N C D H W"), backward=True)

# Once a window's start has overflowed, its kernel's time rises with the square of the axis. On
# [1, 1, 135128, 16], adaptive_avg_pool2d held a GPU until it was killed.
SHORT = axis(multiple_of=2, most=2**15)
adaptive_lines = operator(
    x=tensor("N C L"), sizes={"L": axis(multiple_of=2, most=65_700)}, backward=True
)
adaptive_images = operator(x=tensor("N C H W"), sizes={"H": SHORT, "W": SHORT}, backward=True)
adaptive_volumes = operator(
    x=tensor("N C D H W"), sizes={"D": SHORT, "H": SHORT, "W": SHORT}, backward=True
)

# Resizing works out its coordinates in f32, on the CPU too, and further on they are rounded.
EXACT = axis(most=2**21)
resized_lines = operator(x=tensor("N C L"), sizes={"L": EXACT}, backward=True)
resized_images = operator(x=tensor("N C H W"), sizes={"H": EXACT, "W": EXACT}, backward=True)
resized_volumes = operator(
    x=tensor("N C D H W"), sizes={"D": EXACT, "H": EXACT, "W": EXACT}, backward=True
)

sampled = operator(
    x=tensor("N C H W"),
    grid=tensor("N P Q 2"),
    sizes={"H": [8, 33], "W": [8, 33]},
    types=("f16", "f32"),
    backward=True,
)


@lines
def max_pool1d(x: Tensor) -> Tensor:
    return F.max_pool1d(x, 3, 1, 1)


@images
def max_pool2d(x: Tensor) -> Tensor:
    return F.max_pool2d(x, 3, 2, 1)


@images
def max_pool2d_dilated(x: Tensor) -> Tensor:
    return F.max_pool2d(x, 2, 1, dilation=2)


@volumes
def max_pool3d(x: Tensor) -> Tensor:
    return F.max_pool3d(x, 2)


@volumes
def max_pool3d_overlapping(x: Tensor) -> Tensor:
    return F.max_pool3d(x, 3, 1, 1)


@lines
def avg_pool1d(x: Tensor) -> Tensor:
    return F.avg_pool1d(x, 3, 1, 1)


@images
def avg_pool2d(x: Tensor) -> Tensor:
    return F.avg_pool2d(x, 2)


@volumes
def avg_pool3d(x: Tensor) -> Tensor:
    return F.avg_pool3d(x, 2)


@volumes
def avg_pool3d_overlapping(x: Tensor) -> Tensor:
    return F.avg_pool3d(x, 3, 1, 1)


@images
def lp_pool2d(x: Tensor) -> Tensor:
    return F.lp_pool2d(x, 2, 2)


@images
def max_unpool2d(x: Tensor) -> Tensor:
    return F.max_unpool2d(*F.max_pool2d(x, 2, return_indices=True), 2, output_size=x.shape[2:])


@volumes
def max_unpool3d(x: Tensor) -> Tensor:
    return F.max_unpool3d(*F.max_pool3d(x, 2, return_indices=True), 2, output_size=x.shape[2:])


@operator(
    x=tensor("N C H W"),
    at=tensor("N C 2", range=(0, 0.9), grad=False),
    sizes={"H": [8, 33], "W": [8, 33]},
    backward=True,
)
def fractional_max_pool2d(x: Tensor, at: Tensor) -> Tensor:
    return F.fractional_max_pool2d(x, 2, output_ratio=(0.5, 0.5), _random_samples=at)


@operator(x=tensor("N C 8 8 8"), at=tensor("N C 3", range=(0, 0.9), grad=False), backward=True)
def fractional_max_pool3d(x: Tensor, at: Tensor) -> Tensor:
    return F.fractional_max_pool3d(x, 2, output_ratio=0.5, _random_samples=at)


@adaptive_lines
def adaptive_avg_pool1d(x: Tensor) -> Tensor:
    return F.adaptive_avg_pool1d(x, x.shape[2] // 2)


@adaptive_images
def adaptive_avg_pool2d(x: Tensor) -> Tensor:
    return F.adaptive_avg_pool2d(x, [n // 2 for n in x.shape[2:]])


@adaptive_volumes
def adaptive_avg_pool3d(x: Tensor) -> Tensor:
    return F.adaptive_avg_pool3d(x, [n // 2 for n in x.shape[2:]])


@adaptive_lines
def adaptive_max_pool1d(x: Tensor) -> Tensor:
    return F.adaptive_max_pool1d(x, x.shape[2] // 2)


@adaptive_images
def adaptive_max_pool2d(x: Tensor) -> Tensor:
    return F.adaptive_max_pool2d(x, [n // 2 for n in x.shape[2:]])


@adaptive_volumes
def adaptive_max_pool3d(x: Tensor) -> Tensor:
    return F.adaptive_max_pool3d(x, [n // 2 for n in x.shape[2:]])


@images
def global_avg_pool2d(x: Tensor) -> Tensor:
    return F.adaptive_avg_pool2d(x, 1)


@resized_lines
def upsample_nearest1d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2)


@resized_lines
def upsample_linear1d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2, mode="linear")


@resized_images
def upsample_nearest2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2)


@resized_images
def upsample_nearest_exact2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2, mode="nearest-exact")


@resized_images
def upsample_bilinear2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2, mode="bilinear")


@resized_images
def upsample_bicubic2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2, mode="bicubic")


@resized_images
def downsample_nearest2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=0.5)


@resized_images
def downsample_bilinear2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=0.5, mode="bilinear")


@resized_images
def downsample_bicubic2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=0.5, mode="bicubic")


@resized_images
def antialiased_bilinear2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=0.5, mode="bilinear", antialias=True)


@resized_images
def antialiased_bicubic2d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=0.5, mode="bicubic", antialias=True)


@resized_volumes
def upsample_nearest3d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2)


@resized_volumes
def upsample_trilinear3d(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2, mode="trilinear")


@operator(x=tensor("N 4*C H W"), backward=True)
def pixel_shuffle(x: Tensor) -> Tensor:
    return F.pixel_shuffle(x, 2)


@operator(x=tensor("N C 2*H 2*W"), backward=True)
def pixel_unshuffle(x: Tensor) -> Tensor:
    return F.pixel_unshuffle(x, 2)


@operator(x=tensor("N 2*C H W"), backward=True)
def channel_shuffle(x: Tensor) -> Tensor:
    return F.channel_shuffle(x, 2)


@sampled
def grid_sample(x: Tensor, grid: Tensor) -> Tensor:
    return F.grid_sample(x, grid, align_corners=False)


# Large inputs leave cuDNN, and in f16 the other kernel puts some points in the next pixel.
@operator(
    x=tensor("N C H W"),
    grid=tensor("N P Q 2"),
    sizes={"H": [8, 33], "W": [8, 33]},
    types=("f32",),
    backward=True,
)
def grid_sample_cudnn(x: Tensor, grid: Tensor) -> Tensor:
    return F.grid_sample(x, grid, align_corners=True)


@sampled
def grid_sample_bicubic(x: Tensor, grid: Tensor) -> Tensor:
    return F.grid_sample(x, grid, "bicubic", "border", align_corners=False)


@operator(x=tensor("N C 8 8 8"), grid=tensor("N P Q 4 3"), types=("f16", "f32"), backward=True)
def grid_sample3d(x: Tensor, grid: Tensor) -> Tensor:
    return F.grid_sample(x, grid, align_corners=False)


@operator(theta=tensor("N 2 3"), backward=True)
def affine_grid(theta: Tensor) -> Tensor:
    return F.affine_grid(theta, [len(theta), 1, 16, 16], align_corners=False)


@images
def constant_pad2d(x: Tensor) -> Tensor:
    return F.pad(x, (1, 2, 2, 1), value=0.5)


@lines
def reflection_pad1d(x: Tensor) -> Tensor:
    return F.pad(x, (2, 1), "reflect")


@images
def reflection_pad2d(x: Tensor) -> Tensor:
    return F.pad(x, (1, 2, 2, 1), "reflect")


@volumes
def reflection_pad3d(x: Tensor) -> Tensor:
    return F.pad(x, (1,) * 6, "reflect")


@lines
def replication_pad1d(x: Tensor) -> Tensor:
    return F.pad(x, (2, 1), "replicate")


@images
def replication_pad2d(x: Tensor) -> Tensor:
    return F.pad(x, (1, 2, 2, 1), "replicate")


@volumes
def replication_pad3d(x: Tensor) -> Tensor:
    return F.pad(x, (1,) * 6, "replicate")


@images
def circular_pad2d(x: Tensor) -> Tensor:
    return F.pad(x, (1, 2, 2, 1), "circular")
