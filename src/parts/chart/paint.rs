//! Puts a scene's marks on a canvas, through plotters.

use leptos::prelude::window;
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement};

use model::{
    calendar::Zone,
    chart::{
        plot::{Measure, Plot},
        scene::{Figure, Ink, InkedFigure, LEFT, RIGHT, Rect, Surface, compose},
        ticks::time_ticks,
    },
    reliability::series::Series,
};

const LABEL_SIZE: f64 = 12.0;
/// CSS pixels for each label on the time axis.
const TICK_SPACING: f64 = 80.0;
/// How many CSS pixels a canvas may be wider than its chart.
const MOST_SPARE_WIDTH: f64 = 256.0;
/// Naming the family like this keeps Unicode's case tables, which plotters uses to parse one, out of the module.
const LABEL_FONT: FontFamily = FontFamily::Name("system-ui, sans-serif");

/// The stylesheet's colours, as they resolve for one element.
#[derive(Clone, Copy)]
struct Palette {
    series: [RGBColor; 4],
    grid: RGBColor,
    muted: RGBColor,
    background: RGBColor,
}

impl Palette {
    fn of(element: &Element) -> Self {
        let style = window().get_computed_style(element).ok().flatten();
        // The tokens are registered as colours, so they resolve to `rgb(r, g, b)`.
        let colour = |token: &str| {
            let value = style.as_ref().and_then(|style| style.get_property_value(token).ok()).unwrap_or_default();
            let mut channels =
                value.split(|character: char| !character.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
            let [red, green, blue] = [(); 3].map(|()| channels.next().unwrap_or(128));
            RGBColor(red, green, blue)
        };
        Self {
            series: ["--series-0", "--series-1", "--series-2", "--series-3"].map(colour),
            grid: colour("--grid"),
            muted: colour("--muted"),
            background: colour("--panel"),
        }
    }

    fn colour(&self, ink: Ink) -> RGBColor {
        match ink {
            Ink::Series(index) => self.series.get(index).copied().unwrap_or(self.muted),
            Ink::Grid => self.grid,
            Ink::Muted => self.muted,
            Ink::Background => self.background,
        }
    }
}

/// Draws one chart at a size in CSS pixels. `None` where the browser gives no canvas to draw on.
pub fn draw(
    canvas: &HtmlCanvasElement,
    (width, height): (f64, f64),
    ratio: f64,
    (series, plot): (&Series, &Plot),
    hidden: &[Measure],
    zone: &dyn Zone,
) -> Option<()> {
    let surface = Surface { width: (width * ratio).round() as u32, height: (height * ratio).round() as u32, ratio };
    let ticks = time_ticks(series, zone, ((width - LEFT - RIGHT) / TICK_SPACING) as usize);
    paint(canvas, surface, &Palette::of(canvas), &compose(plot, hidden, &ticks, surface))
}

/// A new size gives a canvas new memory, which costs as much as drawing on it. So while a window's edge is dragged,
/// the canvas keeps some spare width, and the stylesheet cuts that off.
fn make_room(canvas: &HtmlCanvasElement, surface: Surface) {
    let most_spare = (MOST_SPARE_WIDTH * surface.ratio) as u32;
    if canvas.height() != surface.height || canvas.width().abs_diff(surface.width) > most_spare {
        canvas.set_width(surface.width);
        canvas.set_height(surface.height);
    } else if canvas.width() < surface.width {
        canvas.set_width(surface.width + most_spare);
    }
    let spare = f64::from(canvas.width() - surface.width) / surface.ratio;
    let _ = canvas.style().set_property("--spare-width", &format!("{spare}px"));
}

/// Neighbours of one height are filled as one, since a wide rectangle is much quicker than its columns.
fn fill(context: &CanvasRenderingContext2d, rects: &[Rect]) {
    let continues =
        |left: &Rect, right: &Rect| (left.right, left.top, left.bottom) == (right.left, right.top, right.bottom);
    for run in rects.chunk_by(continues) {
        if let (Some(first), Some(last)) = (run.first(), run.last()) {
            let width = last.right - first.left;
            let height = first.bottom - first.top;
            context.fill_rect(first.left.into(), first.top.into(), width.into(), height.into());
        }
    }
}

fn paint(canvas: &HtmlCanvasElement, surface: Surface, palette: &Palette, marks: &[InkedFigure]) -> Option<()> {
    make_room(canvas, surface);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.clear_rect(0.0, 0.0, canvas.width().into(), canvas.height().into());
    context.set_line_join("bevel");
    let area = CanvasBackend::with_canvas_object(canvas.clone())?.into_drawing_area();
    for mark in marks {
        let colour = palette.colour(mark.ink).mix(mark.opacity);
        let label = |text: &str, place: (i32, i32), across: HPos, down: VPos| {
            let font = FontDesc::new(LABEL_FONT, LABEL_SIZE * surface.ratio, FontStyle::Normal);
            area.draw_text(text, &font.color(&colour).pos(Pos::new(across, down)), place)
        };
        match &mark.figure {
            Figure::Rects(rects) => {
                // plotters formats and sets the colour anew for each rectangle, which thousands of columns cannot
                // afford.
                let RGBAColor(red, green, blue, alpha) = colour;
                context.set_fill_style_str(&format!("rgba({red},{green},{blue},{alpha})"));
                fill(&context, rects);
                Ok(())
            }
            Figure::Path { points, width } => {
                area.draw(&PathElement::new(points.as_slice(), colour.stroke_width(*width)))
            }
            Figure::Dot { centre, radius } => area.draw(&Circle::new(*centre, *radius, colour.filled())),
            Figure::ValueLabel(place, text) => label(text, *place, HPos::Right, VPos::Center),
            Figure::TimeLabel(place, text) => label(text, *place, HPos::Center, VPos::Top),
        }
        .ok()?;
    }
    Some(())
}
