//! Tables. On a phone each row becomes a block, and each cell shows its column's name.

use leptos::prelude::*;

use crate::{
    button::Button,
    icon::{Icon, Shape},
};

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
}

/// The child is a `<tbody>`, or a [`crate::windowed::Windowed`] one for a table that can be long.
#[component]
pub fn Table(
    label: &'static str,
    #[prop(optional)] columns: &'static [Column],
    /// Headers of the caller's own, in place of `columns`.
    #[prop(optional, into)]
    headers: ViewFnOnce,
    children: Children,
) -> impl IntoView {
    view! {
        <table class="table" aria-label=label>
            <thead>
                <tr>
                    {columns.iter().map(|column| view! { <Header column=*column /> }).collect_view()} {headers.run()}
                </tr>
            </thead>
            {children()}
        </table>
    }
}

#[component]
pub fn Header(column: Column) -> impl IntoView {
    view! {
        <th scope="col" class=column.class>
            {column.title}
        </th>
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Ascending,
    Descending,
}

/// `direction` is `None` while the table is sorted by another column.
#[component]
pub fn SortHeader(
    column: Column,
    #[prop(into)] direction: Signal<Option<Direction>>,
    #[prop(into)] on_sort: Callback<()>,
) -> impl IntoView {
    let look = move || {
        direction.get().map(|direction| match direction {
            Direction::Ascending => ("ascending", Shape::Up),
            Direction::Descending => ("descending", Shape::Down),
        })
    };
    view! {
        <th scope="col" class=column.class aria-sort=move || look().map(|(name, _)| name)>
            <Button class="sort" on_click=on_sort>
                {column.title}
                {move || look().map(|(_, shape)| view! { <Icon shape /> })}
            </Button>
        </th>
    }
}

#[component]
pub fn Cell(column: Column, children: Children) -> impl IntoView {
    view! {
        <td class=column.class data-label=column.title>
            {children()}
        </td>
    }
}
