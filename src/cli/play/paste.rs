//! Recognises a paste on a terminal that delivers it as keys, as those of Windows do.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

/// The fewest keys in one burst that no hand could have typed.
const SHORTEST_PASTE: usize = 3;

/// Turns a burst of events that came without a pause into one paste, if it is text.
pub(super) fn gather(burst: Vec<Event>) -> Vec<Event> {
    let presses = || burst.iter().filter_map(Event::as_key_press_event);
    let is_key = |event: &&Event| matches!(event, Event::Key(_));
    match presses().map(character).collect::<Option<String>>() {
        Some(text) if text.chars().count() >= SHORTEST_PASTE => {
            let others = burst.iter().filter(|event| !is_key(event)).cloned();
            others.chain([Event::Paste(text)]).collect()
        }
        _ => burst,
    }
}

fn character(key: KeyEvent) -> Option<char> {
    // Ctrl with Alt is AltGr, which some layouts need for `@` and `#`.
    let is_command =
        key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    match key.code {
        // A bare line feed comes as Ctrl-Enter.
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        KeyCode::Char(character) if !is_command => Some(character),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEventKind;

    use super::*;

    /// Each key pressed and released.
    fn strokes(keys: impl IntoIterator<Item = (KeyCode, KeyModifiers)>) -> Vec<Event> {
        let stroke = |(code, modifiers)| {
            [KeyEventKind::Press, KeyEventKind::Release]
                .map(|kind| Event::Key(KeyEvent::new_with_kind(code, modifiers, kind)))
        };
        keys.into_iter().flat_map(stroke).collect()
    }

    fn typed(text: &str) -> Vec<Event> {
        strokes(text.chars().map(|character| match character {
            '\n' => (KeyCode::Enter, KeyModifiers::NONE),
            '@' => (KeyCode::Char('@'), KeyModifiers::CONTROL | KeyModifiers::ALT),
            '\x03' => (KeyCode::Char('c'), KeyModifiers::CONTROL),
            _ => (KeyCode::Char(character), KeyModifiers::NONE),
        }))
    }

    #[test]
    fn a_burst_of_text_is_a_paste_and_other_keys_stay_keys() {
        for text in ["Quay\n#####\n#@$.#\n#####\n", "rRR"] {
            assert_eq!(gather(typed(text)), [Event::Paste(text.to_owned())]);
        }
        let arrows = strokes([(KeyCode::Left, KeyModifiers::NONE); 5]);
        for keys in [typed("q"), typed("uu"), typed("uuu\x03"), arrows] {
            assert_eq!(gather(keys.clone()), keys);
        }
    }
}
