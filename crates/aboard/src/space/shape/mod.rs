//! Shapes as users give them.

mod coplanar;
mod faces;
mod hull;
mod mesh;

use std::sync::Arc;

use aboard_math::{IntoVector, Pose};
use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::hull::Hull;
pub(crate) use self::mesh::Mesh;
use super::check;
use crate::Error;
use crate::space::collision::Primitive;
use crate::space::frame::Transform;

/// A shape about its own origin, for solids, volumes and queries. Clones share their points and triangles.
///
/// Sizes are in metres, and are checked when the shape is used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape(pub(crate) Kind);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Kind {
    Cuboid { size: DVec3 },
    Sphere { radius: f64 },
    Capsule { radius: f64, height: f64 },
    Cylinder { radius: f64, height: f64 },
    Hull(Arc<Hull>),
    Mesh(Arc<Mesh>),
}

/// What a [`Shape`] is, for drawing it. Sizes are whole, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the arguments of `Shape`'s constructors")]
pub enum Outline<'a> {
    Cuboid {
        size: DVec3,
    },
    Sphere {
        radius: f64,
    },
    Capsule {
        radius: f64,
        height: f64,
    },
    Cylinder {
        radius: f64,
        height: f64,
    },
    /// A mesh, a height field or a hull.
    Triangles {
        vertices: &'a [DVec3],
        triangles: &'a [[u32; 3]],
    },
}

impl Shape {
    /// Whether the two have the same sizes, or share their points. Meshes that were built apart are never the same.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Kind::Hull(a), Kind::Hull(b)) => Arc::ptr_eq(a, b),
            (Kind::Mesh(a), Kind::Mesh(b)) => Arc::ptr_eq(a, b),
            (Kind::Hull(_) | Kind::Mesh(_), _) | (_, Kind::Hull(_) | Kind::Mesh(_)) => false,
            _ => self.outline() == other.outline(),
        }
    }

    /// A box of this full size.
    pub fn cuboid(size: impl IntoVector) -> Self {
        Self(Kind::Cuboid { size: size.into_vector() })
    }

    /// A ball.
    pub fn sphere(radius: f64) -> Self {
        Self(Kind::Sphere { radius })
    }

    /// A capsule along Y. `height` is the whole of it, and so at least twice `radius`.
    pub fn capsule(radius: f64, height: f64) -> Self {
        Self(Kind::Capsule { radius, height })
    }

    /// A cylinder along Y, of this full height.
    pub fn cylinder(radius: f64, height: f64) -> Self {
        Self(Kind::Cylinder { radius, height })
    }

    /// The convex hull of some points.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a point is not finite, if there are too many, or if they enclose no volume.
    pub fn hull(points: impl IntoIterator<Item = impl IntoVector>) -> Result<Self, Error> {
        let points: Vec<DVec3> = points.into_iter().map(IntoVector::into_vector).collect();
        Ok(Self(Kind::Hull(Arc::new(Hull::around(&points)?))))
    }

    /// A surface of triangles, each three indices into `vertices`. It blocks from both sides, however it is wound.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a vertex is not finite, an index is out of range, or there are no triangles or too many.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl IntoVector>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        let vertices = vertices.into_iter().map(IntoVector::into_vector).collect();
        Ok(Self(Kind::Mesh(Arc::new(Mesh::new(vertices, triangles.into_iter().collect())?))))
    }

    /// Terrain centred on the origin: `heights` in rows of `columns` samples, `spacing` metres apart. A row runs
    /// along +X, and rows follow each other along +Z.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `heights` is finite and makes at least two whole rows of at least two samples.
    pub fn height_field(
        heights: impl IntoIterator<Item = impl Into<f64>>,
        columns: usize,
        spacing: f64,
    ) -> Result<Self, Error> {
        let heights: Vec<f64> = heights.into_iter().map(Into::into).collect();
        Ok(Self(Kind::Mesh(Arc::new(Mesh::terrain(&heights, columns, spacing)?))))
    }

    /// What it is, for drawing it.
    pub fn outline(&self) -> Outline<'_> {
        match &self.0 {
            &Kind::Cuboid { size } => Outline::Cuboid { size },
            &Kind::Sphere { radius } => Outline::Sphere { radius },
            &Kind::Capsule { radius, height } => Outline::Capsule { radius, height },
            &Kind::Cylinder { radius, height } => Outline::Cylinder { radius, height },
            Kind::Hull(hull) => Outline::Triangles { vertices: hull.points(), triangles: hull.triangles() },
            Kind::Mesh(mesh) => Outline::Triangles { vertices: mesh.vertices(), triangles: mesh.triangles() },
        }
    }

    /// False for a mesh or a height field, which is only a surface.
    pub fn is_convex(&self) -> bool {
        !matches!(self.0, Kind::Mesh(_))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.0 {
            Kind::Cuboid { size } => {
                size.to_array().into_iter().try_for_each(|side| check::size("size", side).map(drop))
            }
            Kind::Sphere { radius } => check::size("radius", radius).map(drop),
            Kind::Capsule { radius, height } => {
                check::range("height", height, 2.0 * check::size("radius", radius)?, check::MAX_SIZE).map(drop)
            }
            Kind::Cylinder { radius, height } => {
                check::size("radius", radius).and(check::size("height", height)).map(drop)
            }
            Kind::Hull(_) | Kind::Mesh(_) => Ok(()),
        }
    }

    /// The shape as something with an inside: a mesh stands for its hull.
    pub(crate) fn filled(&self) -> Result<Self, Error> {
        self.check()?;
        Ok(match &self.0 {
            Kind::Mesh(mesh) => Self(Kind::Hull(Arc::new(Hull::around(mesh.vertices())?))),
            _ => self.clone(),
        })
    }

    /// The shape placed and scaled, unless it is a mesh.
    pub(crate) fn convex(&self, Transform { pose, scale }: Transform) -> Option<Primitive> {
        let stretch = scale.abs();
        let round = stretch.x == stretch.z;
        let even = round && stretch.x == stretch.y;
        Some(match &self.0 {
            Kind::Cuboid { size } => {
                let axes = DMat3::from_quat(pose.rotation);
                Primitive::Cuboid { centre: pose.position, axes, half: *size * stretch / 2.0 }
            }
            &Kind::Sphere { radius } => Self::capsule(radius, 2.0 * radius).convex(Transform { pose, scale })?,
            &Kind::Capsule { radius, height } if even => {
                let half = pose.vector(DVec3::Y * (height / 2.0 - radius) * stretch.y);
                Primitive::Round { start: pose.position - half, axis: 2.0 * half, radius: radius * stretch.x }
            }
            &Kind::Cylinder { radius, height } if round => Primitive::Cylinder {
                centre: pose.position,
                axis: pose.vector(DVec3::Y),
                half_height: height * stretch.y / 2.0,
                radius: radius * stretch.x,
            },
            &Kind::Capsule { radius, height } => placed(pose, Hull::capsule(radius, height).scaled(scale).into()),
            &Kind::Cylinder { radius, height } => placed(pose, Hull::cylinder(radius, height).scaled(scale).into()),
            Kind::Hull(hull) if scale == DVec3::ONE => placed(pose, hull.clone()),
            Kind::Hull(hull) => placed(pose, hull.scaled(scale).into()),
            Kind::Mesh(_) => return None,
        })
    }
}

fn placed(pose: Pose, hull: Arc<Hull>) -> Primitive {
    Primitive::Hull { pose, hull }
}
