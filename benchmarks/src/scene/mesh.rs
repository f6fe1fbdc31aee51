//! Building triangle meshes.

use glam::DVec3;

/// Triangles, wound anticlockwise as seen from outside.
#[derive(Clone, Default)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<DVec3>,
    /// Three indices each.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Adds a sheet of cells. `vertex` is given a column and a row; the sheet faces along rows crossed with columns.
    pub(super) fn add_sheet(&mut self, [columns, rows]: [u32; 2], mut vertex: impl FnMut(f64, f64) -> DVec3) {
        let (first, row) = (self.vertices.len() as u32, columns + 1);
        self.vertices.extend((0..row * (rows + 1)).map(|at| vertex((at % row).into(), (at / row).into())));
        let corners = (0..columns * rows).map(|cell| first + cell / columns * row + cell % columns);
        self.triangles.extend(corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]));
    }

    /// Adds two triangles that face along `second` crossed with `first`.
    pub(super) fn add_quad(&mut self, corner: DVec3, first: DVec3, second: DVec3) {
        self.add_sheet([1, 1], |along, across| corner + first * along + second * across);
    }

    pub(super) fn add_box(&mut self, low: DVec3, high: DVec3) {
        let [x, y, z] = DVec3::AXES.map(|axis| axis * (high - low));
        for (first, second) in [(x, y), (y, z), (z, x)] {
            self.add_quad(low, first, second);
            self.add_quad(high, -second, -first);
        }
    }

    /// The same surface, with edges halved until none is longer than `longest` metres.
    pub fn split(&self, longest: f64) -> Self {
        let mut vertices = self.vertices.clone();
        let mut middles = std::collections::HashMap::new();
        let (mut open, mut triangles) = (self.triangles.clone(), Vec::new());
        while let Some([a, b, c]) = open.pop() {
            let length = |[from, to, _]: &[u32; 3]| vertices[*from as usize].distance(vertices[*to as usize]);
            let longer = |best, next| if length(&next) > length(&best) { next } else { best };
            let turned @ [from, to, apex] = [[b, c, a], [c, a, b]].into_iter().fold([a, b, c], longer);
            if length(&turned) <= longest {
                triangles.push(turned);
                continue;
            }
            let middle = *middles.entry((from.min(to), from.max(to))).or_insert_with(|| {
                // In single precision, as a modelling tool would export it.
                vertices.push(vertices[from as usize].midpoint(vertices[to as usize]).as_vec3().as_dvec3());
                vertices.len() as u32 - 1
            });
            open.extend([[from, middle, apex], [middle, to, apex]]);
        }
        Self { vertices, triangles }
    }
}
