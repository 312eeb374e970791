//! Line icons on a 16-pixel grid.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Shape {
    Fork,
    Link,
    Left,
    Right,
    Up,
    Down,
    ZoomOut,
    Close,
    Check,
    External,
    Warning,
    Help,
    Refresh,
    Code,
}

#[component]
pub fn Icon(shape: Shape) -> impl IntoView {
    let outline = match shape {
        Shape::Fork => {
            "M4.5 5v6M11.5 6c0 3-7 1.5-7 5M4.5 2a1.5 1.5 0 100 3 1.5 1.5 0 000-3zM11.5 3a1.5 1.5 0 100 3 1.5 1.5 0 000-3zM4.5 11a1.5 1.5 0 100 3 1.5 1.5 0 000-3z"
        }
        Shape::Link => "M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 014.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 013.5 8l1-1",
        Shape::Left => "M10 3.5L5.5 8l4.5 4.5",
        Shape::Right => "M6 3.5L10.5 8 6 12.5",
        Shape::Up => "M3.5 10L8 5.5l4.5 4.5",
        Shape::Down => "M3.5 6L8 10.5 12.5 6",
        Shape::ZoomOut => "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14M5 7h4",
        Shape::Close => "M4 4l8 8M12 4l-8 8",
        Shape::Check => "M3 8.5l3.5 3.5L13 4.5",
        Shape::External => "M9 3h4v4M13 3L7.5 8.5M11.5 9.5V13H3V4.5h3.5",
        Shape::Warning => "M8 2.5l6 11H2zM8 7v3M8 11.8v.1",
        Shape::Refresh => "M13 8a5 5 0 11-1.6-3.7M12 1.8v2.9H9.1",
        Shape::Code => "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
        Shape::Help => {
            "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8zM6.2 6.3C6.4 4.3 9.8 4.4 9.8 6.4 9.8 7.7 8 7.7 8 9.2M8 11.3v.1"
        }
    };
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=outline />
        </svg>
    }
}
