//! One square chart of a path, with the same scale along both axes.

use std::cmp::Reverse;

use aboard::glam::{DVec2, DVec3};
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::path::WORLD;
use super::scenery::{self, Edge};

/// Metres. A rider that stands still is a dot among its surroundings, not its rounding noise magnified.
const LEAST_SPAN: f64 = 8.0;
/// Points land on whole pixels, so a line through nearer ones would look ragged.
const LEAST_STRIDE_PIXELS: u32 = 5;
const LONGEST_NAME: usize = 18;
const SCENERY: RGBColor = RGBColor(0xb9, 0xbe, 0xc6);

#[derive(Clone)]
pub struct Stroke {
    pub colour: RGBColor,
    pub points: Vec<DVec3>,
}

/// The axis that is looked along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Top,
    Front,
    Side,
}

impl View {
    /// From above, unless the path is mostly height.
    pub fn showing_most_of(strokes: &[Stroke]) -> Self {
        let (min, max) = bounds(strokes);
        let size = max - min;
        if size.y > 2.0 * size.x.min(size.z) + 0.05 { Self::Top.another(strokes) } else { Self::Top }
    }

    pub fn another(self, strokes: &[Stroke]) -> Self {
        let (min, max) = bounds(strokes);
        match self {
            Self::Top if max.x - min.x >= max.z - min.z => Self::Front,
            Self::Top => Self::Side,
            Self::Front | Self::Side => Self::Top,
        }
    }

    fn project(self, point: DVec3) -> DVec2 {
        match self {
            Self::Top => DVec2::new(point.x, point.z),
            Self::Front => DVec2::new(point.x, point.y),
            Self::Side => DVec2::new(point.z, point.y),
        }
    }

    fn axis_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Top => ("x (m), from above", "z (m)"),
            Self::Front => ("x (m), from the side", "y (m)"),
            Self::Side => ("z (m), from the side", "y (m)"),
        }
    }
}

fn bounds(strokes: &[Stroke]) -> (DVec3, DVec3) {
    let points = strokes.iter().flat_map(|stroke| &stroke.points);
    points.fold((DVec3::MAX, DVec3::MIN), |(min, max), &point| (min.min(point), max.max(point)))
}

pub struct Panel {
    /// Whose path it is.
    pub name: String,
    /// The frame that it is seen from.
    pub frame: String,
    pub view: View,
    pub strokes: Vec<Stroke>,
}

impl Panel {
    pub fn draw(&self, area: &DrawingArea<SVGBackend, Shift>, edges: &[Edge], most_edges: usize) -> Result<()> {
        let (min, max) = bounds(&self.strokes);
        let (min, max) = (self.view.project(min), self.view.project(max));
        let middle = min.midpoint(max);
        // Far out, a span that the numbers cannot resolve would leave the axis without labels.
        let reach = 0.65 * (max - min).max_element().max(LEAST_SPAN).max(middle.abs().max_element() * 1e-9);
        // From above, forward (-Z) is up the page.
        let up = if self.view == View::Top { -1.0 } else { 1.0 };
        let flip = DVec2::new(1.0, up);
        let on_page = |point: &DVec3| (self.view.project(*point) * flip).into();

        let frame = if self.frame == WORLD { "the world" } else { &self.frame };
        let title = format!("{}, seen from {}", shortened(&self.name), shortened(frame));
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 19))
            .margin(12)
            .margin_right(18)
            .x_label_area_size(42)
            .y_label_area_size(62)
            .build_cartesian_2d(middle.x - reach..middle.x + reach, up * middle.y - reach..up * middle.y + reach)?;
        let (across, upward) = self.view.axis_names();
        let label = |metres: f64| format!("{}", (metres * 100.0).round() / 100.0 + 0.0);
        chart
            .configure_mesh()
            .x_desc(across)
            .y_desc(upward)
            .x_labels(7)
            .y_labels(7)
            .x_label_formatter(&|&x| label(x))
            .y_label_formatter(&|&y| label(up * y))
            .label_style(("sans-serif", 14))
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.04))
            .draw()?;

        let seen =
            edges.iter().filter_map(|edge| scenery::clipped(edge.map(|end| self.view.project(end)), middle, reach));
        let mut lines: Vec<_> = seen.map(|line| line.map(|end| <(f64, f64)>::from(end * flip))).collect();
        let pixels = |line: &[(f64, f64); 2]| {
            let [a, b] = line.map(|end| chart.backend_coord(&end));
            (Reverse(a.0.abs_diff(b.0) + a.1.abs_diff(b.1)), a.min(b), a.max(b))
        };
        lines.retain(|line| pixels(line).0 != Reverse(0));
        // The longest first, and each only once.
        lines.sort_by_cached_key(pixels);
        lines.dedup_by_key(|line| pixels(line));
        chart.draw_series(lines.into_iter().take(most_edges).map(|line| PathElement::new(line, SCENERY)))?;

        for Stroke { colour, points } in &self.strokes {
            let mut line: Vec<(f64, f64)> = points.iter().map(on_page).collect();
            let end = line.last().copied();
            line.dedup_by(|next, kept| {
                let [a, b] = [next, kept].map(|point| chart.backend_coord(point));
                a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) < LEAST_STRIDE_PIXELS
            });
            line.extend(end);
            chart.draw_series(LineSeries::new(line, colour.stroke_width(2)))?;
        }
        if let (Some(first), Some(last)) = (self.strokes.first(), self.strokes.last()) {
            let start = first.points.first().map(|p| Circle::new(on_page(p), 7, first.colour.stroke_width(2)));
            let end = last.points.last().map(|p| Circle::new(on_page(p), 4, last.colour.filled()));
            chart.draw_series(start.into_iter().chain(end))?;
        }
        Ok(())
    }
}

fn shortened(name: &str) -> String {
    name.char_indices().nth(LONGEST_NAME).map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}
