//! The way to the next and the previous conversation of the list that the reader came from.

use api::ids::Id;
use leptos::prelude::*;
use model::{
    route::{AgentPage, Params},
    search::conversations::ConversationsView,
};
use platform::task::Latest;
use state::{
    agent::{Browsed, CurrentAgent, use_agent},
    navigation::{Navigation, use_navigation},
    queries,
    session::{Session, use_session},
};
use widgets::{
    button::Button,
    icon::{Icon, Shape},
};

#[derive(Clone, Copy)]
pub struct Neighbours {
    topic: StoredValue<Id>,
    agent: CurrentAgent,
    session: Session,
    navigation: Navigation,
    looking: Latest,
    /// Why the last step led nowhere.
    pub dead_end: RwSignal<Option<String>>,
}

impl Neighbours {
    pub fn of(topic: StoredValue<Id>) -> Self {
        Self {
            topic,
            agent: use_agent(),
            session: use_session(),
            navigation: use_navigation(),
            looking: Latest::default(),
            dead_end: RwSignal::new(None),
        }
    }

    /// `by` is 1 for the next conversation and -1 for the previous one.
    pub fn step(self, by: isize) {
        self.looking.run(async move {
            match self.find(by).await {
                Ok(topic) => self.navigation.go(&self.agent.link(AgentPage::Topic(topic), &Params::default())),
                Err(why) => self.dead_end.set(Some(why)),
            }
        });
    }

    async fn find(self, by: isize) -> Result<Id, String> {
        let own = self.topic.get_value();
        let mut list = self.agent.browsed.get_value();
        let place = |list: &Browsed| list.topics.iter().position(|topic| *topic == own);
        let needs_more = place(&list).is_none_or(|place| by > 0 && place + 1 == list.topics.len());
        if let Some(rest) = list.rest.clone().filter(|_| needs_more) {
            let query =
                queries::conversations::ids_past(&self.agent.id(), ConversationsView::parse(&rest)?, own.clone());
            let read = self.session.cache().fetch(query).await.map_err(|error| error.to_string())?;
            list = Browsed { topics: read.0.clone(), rest: read.1.then_some(rest) };
            self.agent.browsed.set_value(list.clone());
        }
        let place = place(&list).ok_or("This conversation is not in the list that you last opened.")?;
        let neighbour = place.checked_add_signed(by).and_then(|place| list.topics.get(place));
        neighbour
            .cloned()
            .ok_or(format!("This is the {} conversation of the list.", if by > 0 { "last" } else { "first" }))
    }
}

#[component]
pub fn NeighbourButtons(neighbours: Neighbours) -> impl IntoView {
    view! {
        <div class="joined">
            <Button class="square" label="Previous conversation" on_click=move || neighbours.step(-1)>
                <Icon shape=Shape::Left />
            </Button>
            <Button class="square" label="Next conversation" on_click=move || neighbours.step(1)>
                <Icon shape=Shape::Right />
            </Button>
        </div>
    }
}
