//! All that is drawn over the world. H hides it.

mod bar;
mod goal;
mod help;
mod menu;
mod notice;
mod status;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;

pub use self::notice::Notice;
use crate::look::palette::{CREAM, INK};
use crate::options::Options;

/// Pixels of the window that the overlay is laid out for.
const DESIGNED_FOR: Vec2 = vec2(1100.0, 620.0);
const MARGIN: Val = Val::Px(12.0);

#[derive(Component)]
struct Overlay;

pub fn plugin(app: &mut App) {
    app.add_plugins((bar::plugin, goal::plugin, help::plugin, menu::plugin, notice::plugin, status::plugin))
        .add_systems(PreStartup, spawn)
        .add_systems(Update, (fit, toggle.run_if(input_just_pressed(KeyCode::KeyH))));
}

fn spawn(mut commands: Commands, options: Res<Options>) {
    let visibility = if options.no_overlay { Visibility::Hidden } else { Visibility::Inherited };
    let (justify_content, align_items) = (JustifyContent::Center, AlignItems::Center);
    let screen = Node { width: percent(100), height: percent(100), justify_content, align_items, ..default() };
    commands.spawn((Overlay, screen, visibility));
}

fn fit(window: Single<&Window, Changed<Window>>, mut scale: ResMut<UiScale>) {
    let fitting = (window.size() / DESIGNED_FOR).min_element().max(0.1);
    if scale.0 != fitting {
        scale.0 = fitting;
    }
}

fn toggle(mut overlay: Single<&mut Visibility, With<Overlay>>) {
    overlay.toggle_inherited_hidden();
}

/// A dark card. On an axis where `place` gives no side, it is centred.
fn panel(overlay: Entity, place: Node) -> impl Bundle {
    let (padding, border_radius) = (UiRect::axes(px(10), px(7)), BorderRadius::all(px(9)));
    let node = Node { position_type: PositionType::Absolute, padding, border_radius, ..place };
    (ChildOf(overlay), node, BackgroundColor(INK.with_alpha(0.78)))
}

fn label(text: impl Into<String>) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(14.0), TextColor(CREAM))
}

/// Changing a text lays it out again, which is not cheap.
fn rewrite(text: &mut Mut<Text>, new: String) {
    text.set_if_neq(Text(new));
}

fn shown_if(condition: bool) -> Visibility {
    if condition { Visibility::Inherited } else { Visibility::Hidden }
}
