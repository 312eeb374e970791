//! Tables. On a phone each row becomes a block, and each cell shows its column's name.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Column {
    pub title: &'static str,
    class: &'static str,
}

impl Column {
    /// Names the row, and takes the spare width.
    pub const fn main(title: &'static str) -> Self {
        Self { title, class: "main" }
    }

    pub const fn text(title: &'static str) -> Self {
        Self { title, class: "text" }
    }

    pub const fn number(title: &'static str) -> Self {
        Self { title, class: "number" }
    }

    pub fn header(self, content: AnyView, sort: Signal<Option<&'static str>>) -> AnyView {
        view! { <th scope="col" class=self.class aria-sort=sort>{content}</th> }.into_any()
    }
}

pub fn table(name: &'static str, columns: &[Column], rows: AnyView) -> AnyView {
    let headers = columns.iter().map(|column| column.header(column.title.into_any(), Signal::stored(None)));
    table_with_headers(name, headers.collect(), rows)
}

pub fn table_with_headers(name: &'static str, headers: Vec<AnyView>, rows: AnyView) -> AnyView {
    view! { <table class="table" aria-label=name><thead><tr>{headers}</tr></thead><tbody>{rows}</tbody></table> }
        .into_any()
}

pub fn row(columns: &[Column], cells: Vec<AnyView>) -> AnyView {
    let cell = |(column, content): (&Column, AnyView)| {
        view! { <td class=column.class data-label=column.title>{content}</td> }.into_any()
    };
    view! { <tr>{columns.iter().zip(cells).map(cell).collect::<Vec<_>>()}</tr> }.into_any()
}
