use leptos::prelude::*;
use platform::{history::scroll_to, page::next_frame};
use wasm_bindgen_test::wasm_bindgen_test;
use widgets::windowed::{MOST_WHOLE_ROWS, Windowed};

use crate::stage::Stage;

const STYLE: &str = "li { height: 30px } ol::before, ol::after { display: block; content: '' } \
                     ol::before { height: var(--above) } ol::after { height: var(--below) }";

async fn list_of(length: usize) -> Stage {
    let stage = Stage::show(move || {
        view! {
            <style>{STYLE}</style>
            <Windowed tag="ol" rows=Vec::from_iter(0..length) key=usize::clone let:row>
                <li>{row}</li>
            </Windowed>
        }
    })
    .await;
    frames().await;
    stage
}

async fn frames() {
    for _ in 0..4 {
        next_frame().await;
    }
}

#[wasm_bindgen_test]
async fn a_short_list_is_in_the_page_whole() {
    assert_eq!(list_of(MOST_WHOLE_ROWS).await.all("li").len(), MOST_WHOLE_ROWS);
}

#[wasm_bindgen_test]
async fn a_long_list_holds_only_the_rows_near_the_view_and_says_where_they_stand() {
    let stage = list_of(20_000).await;
    assert!(stage.all("li").len() < 130 && stage.texts("li")[0] == "0");
    scroll_to(1e7);
    frames().await;
    let last = stage.all("li").pop().unwrap();
    assert!(stage.all("li").len() < 130);
    assert_eq!(
        [last.text_content(), last.get_attribute("aria-posinset")],
        [Some("19999".into()), Some("20000".into())]
    );
    scroll_to(0.0);
}
