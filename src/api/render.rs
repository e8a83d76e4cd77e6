//! A position as a picture.

use serde::{Deserialize, Serialize};

use super::error::Error;
use super::question::Question;
use crate::render::{CELL_SIZES, Picture, Scene, caption};

/// The further fields of a request to [`render`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RenderRequest {
    /// The heading, in place of the level's title. An empty one leaves the heading out.
    pub title: Option<String>,
    /// The width of a cell in pixels, from 4 to 256. The default is 40, or less on a large board.
    pub cell_size: Option<u16>,
}

/// The answer to a request to [`render`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Drawing {
    /// `valid`, since every answer has a status.
    status: &'static str,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The picture, as an SVG document.
    pub svg: String,
}

/// Draws a question's position, after the moves of its `solution` if it has any.
///
/// # Errors
/// If those moves cannot be played, or the size of a cell is out of range.
pub fn render(question: &Question, request: &RenderRequest) -> Result<Drawing, Error> {
    if request.cell_size.is_some_and(|size| !CELL_SIZES.contains(&size)) {
        let (least, most) = CELL_SIZES.into_inner();
        return Err(Error::bad_request(format!("`cell_size` must be from {least} to {most}")));
    }
    let mut game = question.game.clone();
    if let Some(moves) = &question.solution {
        game =
            moves.play_all(game, question.environment).map_err(|error| error.at("`solution`"))?;
    }
    let (scene, title) =
        (Scene::of_game(&game), request.title.as_ref().or(question.origin.title.as_ref()));
    let picture =
        Picture::new(&scene, title.map_or("", String::as_str), &caption(&game), request.cell_size);
    let (width, height) = picture.size();
    Ok(Drawing { status: "valid", width, height, svg: picture.svg() })
}
