"""Draws textured meshes with OpenGL, without a display or a graphics card."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import moderngl
import numpy as np
from numpy.random import Generator

from referee.base.arrays import Array, Picture

PERSON, THING = 255, 254  # the alpha of a drawn pixel, which also says what it shows
SHADOW_SHRINK = 4  # shadows are soft, so they are drawn so many times smaller
MOST_TEXTURES = 96  # a deck and three people

_VERTEX = """#version 330
uniform mat4 camera;
uniform vec3 lamp, lens;
uniform float ambient, gloss;
in vec3 point, normal, tint;
in vec2 uv;
out vec2 place;
out vec3 lit;
out float shine;
void main() {
    gl_Position = camera * vec4(point, 1);
    vec3 facing = normalize(normal), to_lamp = normalize(lamp - point);
    float direct = max(dot(facing, to_lamp) + 0.2, 0) / 1.2;
    lit = tint * (ambient * (0.72 + 0.28 * facing.z) + (1.1 - ambient) * direct);
    shine = gloss * pow(max(dot(facing, normalize(to_lamp + normalize(lens - point))), 0), 14);
    place = uv;
}"""
_FRAGMENT = """#version 330
uniform sampler2D paint;
uniform float alpha;
in vec2 place;
in vec3 lit;
in float shine;
out vec4 colour;
void main() { colour = vec4(texture(paint, place).rgb * lit + shine, alpha); }"""
_FLAT_VERTEX = (
    "#version 330\nuniform mat4 camera; in vec3 point; void main() { gl_Position = camera * vec4(point, 1); }"
)
_FLAT_FRAGMENT = "#version 330\nout vec4 colour; void main() { colour = vec4(1); }"


@dataclass(frozen=True)
class Mesh:
    """A surface over the table, in card widths. Seen from outside, each triangle's corners run clockwise."""

    points: Array
    normals: Array
    uv: Array  # where each point lies on the texture, from 0 to 1
    triangles: Array
    texture: Picture
    tints: Array | float = 1.0  # multiplies the texture's blue, green and red at each point
    gloss: float = 0.0
    alpha: int = PERSON


@dataclass(frozen=True)
class Lamp:
    position: tuple[float, float, float] = (-8, -6, 34)
    ambient: float = 0.6  # the share of the light that comes from all round
    shadow: float = 0.3  # the share of the light that a shadow takes away
    softness: float = 0.2  # the width of a shadow's edge, in card widths


def any_lamp(rng: Generator) -> Lamp:
    x, y = rng.normal(0, 14, 2)
    ambient = rng.uniform(0.3, 0.9)
    return Lamp((x, y, rng.uniform(24, 40)), ambient, (1 - ambient) * rng.uniform(0.5, 0.9), rng.uniform(0.05, 0.5))


class Renderer:
    def __init__(self) -> None:
        self._gl = moderngl.create_context(standalone=True, backend="egl")  # type: ignore[arg-type]
        self._painted = self._gl.program(_VERTEX, _FRAGMENT)
        self._flat = self._gl.program(_FLAT_VERTEX, _FLAT_FRAGMENT)
        self._vertices, self._indices = self._gl.buffer(reserve=2**20), self._gl.buffer(reserve=2**20)
        layout = (self._vertices, "3f 3f 3f 2f", "point", "normal", "tint", "uv")
        self._painter = self._gl.vertex_array(self._painted, [layout], self._indices)
        self._shader = self._gl.vertex_array(self._flat, [(self._vertices, "3f", "point")], self._indices)
        self._targets: dict[tuple[int, int], moderngl.Framebuffer] = {}
        self._textures: dict[int, tuple[Picture, moderngl.Texture]] = {}

    def draw(
        self, meshes: Sequence[Mesh], to_picture: Array, lens: Array, lamp: Lamp, size: tuple[int, int]
    ) -> Picture:
        """The meshes as a lens sees them, on clear black. `to_picture` takes the table to that lens's pixels."""
        target = self._cleared(size)
        self._gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._painted["camera"] = _for_opengl(to_picture @ cast_from(lens), size)
        self._painted["lens"], self._painted["lamp"], self._painted["ambient"] = (
            tuple(lens),
            lamp.position,
            lamp.ambient,
        )
        for mesh in meshes:
            vertices = np.empty((len(mesh.points), 11), np.float32)
            vertices[:, :3], vertices[:, 3:6] = mesh.points, mesh.normals
            vertices[:, 6:9], vertices[:, 9:] = mesh.tints, mesh.uv
            self._painted["gloss"], self._painted["alpha"] = mesh.gloss, mesh.alpha / 255
            self._texture(mesh.texture).use()
            self._render(self._painter, vertices, mesh.triangles)
        layer = np.empty((size[1], size[0], 4), np.uint8)
        target.read_into(layer, components=4)
        return layer

    def shadows(self, meshes: Sequence[Mesh], to_picture: Array, lamp: Lamp, size: tuple[int, int]) -> Picture:
        """255 where the meshes hide the lamp from the table, in a picture SHADOW_SHRINK times smaller than `size`."""
        small = (size[0] // SHADOW_SHRINK, size[1] // SHADOW_SHRINK)
        target = self._cleared(small)
        self._gl.enable_only(moderngl.CULL_FACE)
        self._flat["camera"] = _for_opengl(to_picture @ cast_from(np.array(lamp.position)), size)
        for mesh in meshes:
            self._render(self._shader, mesh.points, mesh.triangles)
        shadows = np.empty((small[1], small[0], 4), np.uint8)
        target.read_into(shadows, components=4)
        return cv2.extractChannel(shadows, 3)

    def _render(self, program: moderngl.VertexArray, vertices: Array, triangles: Array) -> None:
        self._vertices.write(np.ascontiguousarray(vertices, np.float32))
        self._indices.write(np.ascontiguousarray(triangles, np.int32))
        program.render(vertices=triangles.size)

    def _cleared(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        if size not in self._targets:
            self._targets[size] = self._gl.simple_framebuffer(size)
        self._targets[size].use()
        self._targets[size].clear()
        return self._targets[size]

    def _texture(self, picture: Picture) -> moderngl.Texture:
        if id(picture) not in self._textures:
            if len(self._textures) >= MOST_TEXTURES:
                self._textures.pop(next(iter(self._textures)))[1].release()
            texture = self._gl.texture(picture.shape[1::-1], 4, cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA))
            texture.repeat_x = texture.repeat_y = False
            self._textures[id(picture)] = (picture, texture)  # holding the picture keeps its id from being reused
        return self._textures[id(picture)][1]


@cache
def renderer() -> Renderer:
    """The process's one renderer. Use it from one thread, and start it after forking."""
    return Renderer()


def can_draw() -> bool:
    try:
        renderer()
    except Exception:  # a missing EGL library or driver is reported as a bare Exception
        return False
    return True


def cast_from(source: Array) -> Array:
    """Takes a point (x, y, height, 1) along the ray from a lens or a lamp, down to the table (x, y, 1)."""
    x, y, height = source
    return np.array([[1, 0, -x / height, 0], [0, 1, -y / height, 0], [0, 0, -1 / height, 1]])


def _for_opengl(camera: Array, size: tuple[int, int]) -> tuple[float, ...]:
    """A 3x4 camera matrix, as one that gives clip coordinates. The top row of pixels is read back first."""
    across, down, depth = camera / camera[2, 3]
    nearest = np.array([0, 0, 0, 0.05])  # as a share of the distance to the middle of the table
    x, y = (2 * across + depth) / size[0] - depth, (2 * down + depth) / size[1] - depth
    return tuple(np.array([x, y, depth - 2 * nearest, depth]).T.ravel())
