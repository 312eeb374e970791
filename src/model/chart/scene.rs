//! A plot as marks in device pixels. Sparse lines are stroked; dense ones are columns, as stroking them is slow.

use std::{ops::Range, sync::Arc};

use api::{reliability::Window, wire::Millis};

use super::{
    plot::{Layer, LayerShape, Measure, Plot},
    reduce::{columns, extremes, joined_extremes, with_room_for_gaps},
    ticks::value_ticks,
};

/// The margins around the plot area, in CSS pixels. The page lays the crosshair and the markers over the same area.
pub const LEFT: f64 = 56.0;
pub const RIGHT: f64 = 12.0;
pub const TOP: f64 = 10.0;
pub const BOTTOM: f64 = 24.0;

/// Half of the widest time label, in CSS pixels.
const LABEL_REACH: f64 = 26.0;

pub type Pixel = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Series(usize),
    Grid,
    Muted,
    Background,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Rects(Vec<Rect>),
    Path { points: Vec<Pixel>, width: u32 },
    Dot { centre: Pixel, radius: u32 },
    ValueLabel(Pixel, String),
    TimeLabel(Pixel, String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct InkedFigure {
    pub ink: Ink,
    pub opacity: f64,
    pub figure: Figure,
}

/// A canvas's size in device pixels, and how many of them make a CSS pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub width: u32,
    pub height: u32,
    pub ratio: f64,
}

impl Surface {
    fn scaled(self, css_pixels: f64) -> i32 {
        (css_pixels * self.ratio).round().max(1.0) as i32
    }
}

pub fn compose(plot: &Plot, hidden: &[Measure], time_ticks: &[(Millis, String)], surface: Surface) -> Vec<InkedFigure> {
    let area = Rect {
        left: surface.scaled(LEFT),
        top: surface.scaled(TOP),
        right: surface.width as i32 - surface.scaled(RIGHT),
        bottom: surface.height as i32 - surface.scaled(BOTTOM),
    };
    if area.right <= area.left || area.bottom <= area.top {
        return Vec::new();
    }
    let layers: Vec<&Layer> = plot.layers.iter().filter(|layer| !hidden.contains(&layer.measure)).collect();
    let ticks = value_ticks(plot.chart, layers.iter().map(|layer| layer.highest).fold(0.0, f64::max));
    let top_value = ticks.last().map_or(1.0, |(value, _)| *value);
    let mut scene = Scene { area, surface, domain: plot.domain, top_value, marks: Vec::new(), columns: None };

    let shaded = plot.shaded.iter().map(|stretch| scene.over(*stretch, area.top, area.bottom)).collect();
    scene.add(Ink::Muted, 0.12, Figure::Rects(shaded));
    scene.axes(ticks, time_ticks);
    layers.into_iter().for_each(|layer| scene.layer(layer));
    plot.partial.iter().for_each(|stretch| scene.unfinished(*stretch));
    scene.marks
}

type Columns = Arc<[Range<usize>]>;

struct Scene {
    area: Rect,
    surface: Surface,
    domain: Window,
    top_value: f64,
    marks: Vec<InkedFigure>,
    /// The layers of one period share their spans, and so their columns.
    columns: Option<(Arc<[Window]>, Columns)>,
}

impl Scene {
    fn add(&mut self, ink: Ink, opacity: f64, figure: Figure) {
        self.marks.push(InkedFigure { ink, opacity, figure });
    }

    fn width(&self) -> i32 {
        self.area.right - self.area.left
    }

    fn x(&self, at: Millis) -> i32 {
        let share = ((at - self.domain.from) as f64 / self.domain.length() as f64).clamp(0.0, 1.0);
        self.area.left + (share * f64::from(self.width()) + 0.5) as i32
    }

    fn y(&self, value: f64) -> i32 {
        let share = (value / self.top_value).clamp(0.0, 1.0);
        self.area.bottom - (share * f64::from(self.area.bottom - self.area.top) + 0.5) as i32
    }

    /// Puts an arrowhead over each value above the axis, so that it does not seem to be the top value.
    fn arrowheads(&self, layer: &Layer) -> Vec<Figure> {
        if layer.measure != Measure::Rate {
            return Vec::new();
        }
        let reach = self.surface.scaled(4.0);
        let width = self.surface.scaled(1.5) as u32;
        let tip = self.area.top - 2 * reach;
        let foot = self.area.top - reach;
        let above = layer.spans.iter().zip(&layer.values).filter(|(_, value)| **value > self.top_value * (1.0 + 1e-6));
        let middles = above.map(|(span, _)| span.from.midpoint(span.to)).filter(|at| self.domain.contains(*at));
        let mut places: Vec<i32> = middles.map(|at| self.x(at)).collect();
        places.dedup_by(|later, kept| *later - *kept < 2 * reach);
        let arrowhead = |x| Figure::Path { points: vec![(x - reach, foot), (x, tip), (x + reach, foot)], width };
        places.into_iter().map(arrowhead).collect()
    }

    fn over(&self, span: Window, top: i32, bottom: i32) -> Rect {
        let left = self.x(span.from).min(self.area.right - 1);
        Rect { left, top, right: self.x(span.to).max(left + 1), bottom }
    }

    fn axes(&mut self, value_ticks: Vec<(f64, String)>, time_ticks: &[(Millis, String)]) {
        let area = self.area;
        let surface = self.surface;
        let line = |y: i32| Rect { top: y, bottom: y + surface.scaled(1.0), ..area };
        self.add(Ink::Grid, 1.0, Figure::Rects(value_ticks.iter().map(|(value, _)| line(self.y(*value))).collect()));
        for (value, label) in value_ticks {
            self.add(Ink::Muted, 1.0, Figure::ValueLabel((area.left - surface.scaled(8.0), self.y(value)), label));
        }
        for (at, label) in time_ticks {
            let place = (self.x(*at), area.bottom + surface.scaled(8.0));
            if place.0 + surface.scaled(LABEL_REACH) <= surface.width as i32 {
                self.add(Ink::Muted, 1.0, Figure::TimeLabel(place, label.clone()));
            }
        }
    }

    /// Fades the bucket and rules it with stripes, so that a low count does not read as a crash.
    fn unfinished(&mut self, stretch: Window) {
        let cover = self.over(stretch, self.area.top, self.area.bottom);
        let pitch = self.surface.scaled(5.0);
        let thickness = self.surface.scaled(1.0);
        let stripes = (cover.top..cover.bottom).step_by(pitch as usize);
        let stripes: Vec<Rect> = stripes.map(|top| Rect { top, bottom: top + thickness, ..cover }).collect();
        self.add(Ink::Background, 0.3, Figure::Rects(vec![cover]));
        self.add(Ink::Muted, 0.22, Figure::Rects(stripes));
    }

    fn layer(&mut self, layer: &Layer) {
        let ink = Ink::Series(layer.measure.colour());
        let opacity = match layer.shape {
            _ if layer.previous_period => 0.35,
            LayerShape::Band(_) => 0.16,
            LayerShape::Bars if matches!(layer.measure, Measure::Runs | Measure::Conversations) => 0.55,
            LayerShape::Bars | LayerShape::Line => 1.0,
        };
        self.arrowheads(layer).into_iter().for_each(|figure| self.add(ink, opacity, figure));
        if layer.values.len() >= self.width() as usize {
            let rects = self.dense(layer);
            self.add(ink, opacity, Figure::Rects(rects));
        } else if layer.shape == LayerShape::Line {
            self.sparse_line(layer).into_iter().for_each(|figure| self.add(ink, opacity, figure));
        } else {
            self.add(ink, opacity, Figure::Rects(self.sparse_blocks(layer)));
        }
    }

    /// One error among thousands of runs still gets a visible bar.
    fn bar_top(&self, value: f64) -> i32 {
        self.y(value).min(self.area.bottom - self.surface.scaled(2.0))
    }

    fn sparse_blocks(&self, layer: &Layer) -> Vec<Rect> {
        let slot_width = self.width() / layer.values.len().max(1) as i32;
        let inset = slot_width / 8;
        let parting = i32::from(inset == 0 && slot_width > 3);
        let block = |(index, (span, value)): (usize, (&Window, &f64))| match &layer.shape {
            LayerShape::Band(lows) => {
                lows.get(index).filter(|low| !low.is_nan()).map(|low| self.over(*span, self.y(*value), self.y(*low)))
            }
            _ => (*value > 0.0).then(|| {
                let bar = self.over(*span, self.bar_top(*value), self.area.bottom);
                Rect { left: bar.left + inset, right: bar.right - inset - parting, ..bar }
            }),
        };
        layer.spans.iter().zip(&layer.values).enumerate().filter_map(block).collect()
    }

    fn sparse_line(&self, layer: &Layer) -> Vec<Figure> {
        let place = |(span, value): (&Window, &f64)| {
            let middle = span.from.midpoint(span.to);
            (!value.is_nan() && self.domain.contains(middle)).then(|| (self.x(middle), self.y(*value)))
        };
        let places: Vec<Option<Pixel>> = layer.spans.iter().zip(&layer.values).map(place).collect();
        let roomy = self.width() / places.len().max(1) as i32 >= self.surface.scaled(4.0);
        let width = self.surface.scaled(if roomy && !layer.previous_period { 1.75 } else { 1.0 }) as u32;
        let radius = self.surface.scaled(if roomy { 2.5 } else { 1.5 }) as u32;
        let figure = |run: &[Option<Pixel>]| match run {
            [] => None,
            [lone] => lone.map(|centre| Figure::Dot { centre, radius }),
            _ => Some(Figure::Path { points: run.iter().flatten().copied().collect(), width }),
        };
        places.split(Option::is_none).filter_map(figure).collect()
    }

    fn dense(&mut self, layer: &Layer) -> Vec<Rect> {
        let shared = self.columns.take().filter(|(spans, _)| Arc::ptr_eq(spans, &layer.spans));
        let columns: Columns = match shared {
            Some((_, columns)) => columns,
            None => columns(&layer.spans, self.domain, self.width() as usize).into(),
        };
        self.columns = Some((layer.spans.clone(), columns.clone()));
        let columns = with_room_for_gaps(&columns, &layer.values);

        let reach = self.surface.scaled(1.0);
        let height = |column: &Range<usize>| match &layer.shape {
            LayerShape::Line => joined_extremes(&layer.values, column.clone())
                .map(|seen| (self.y(seen.high) - reach, self.y(seen.low) + reach)),
            LayerShape::Bars => extremes(layer.values.get(column.clone())?)
                .filter(|seen| seen.high > 0.0)
                .map(|seen| (self.bar_top(seen.high), self.area.bottom)),
            LayerShape::Band(lows) => {
                let highs = extremes(layer.values.get(column.clone())?)?;
                let lows = extremes(lows.get(column.clone())?)?;
                Some((self.y(highs.high), self.y(lows.low)))
            }
        };
        let rect = |(left, column)| height(column).map(|(top, bottom)| Rect { left, top, right: left + 1, bottom });
        (self.area.left..).zip(columns.iter()).filter_map(rect).collect()
    }
}
