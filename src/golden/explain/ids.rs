//! What a quad's id tells of it.

use glam::IVec2;

/// The layer in an id. An editor's layer may have `/` in its name, but the rest of an id has none.
pub(super) fn layer_of(id: &str) -> &str {
    id.rsplit_once('/').map_or("", |(layer, _)| layer)
}

/// The id of the sprite that a scattered copy is of; any other id stands for itself.
pub(super) fn family_of(id: &str) -> &str {
    id.rsplit_once('.')
        .filter(|(_, copy)| copy.parse::<u32>().is_ok())
        .map_or(id, |(sprite, _)| sprite)
}

/// The id of the lowest tile in a tile's cell. Those stacked on it are `LAYER/x,y#2` and so on.
pub(super) fn stack_of(id: &str) -> &str {
    id.rsplit_once('#')
        .filter(|(_, place)| place.parse::<u32>().is_ok())
        .map_or(id, |(stack, _)| stack)
}

/// The cell of a tile.
pub(super) fn cell_of(id: &str) -> Option<IVec2> {
    let (x, y) = stack_of(id).rsplit_once('/')?.1.split_once(',')?;
    let [x, y] = [x, y].map(|index| index.parse::<i16>().ok());
    Some(IVec2::new(x?.into(), y?.into()))
}

/// The id that a tile would have, so many cells away.
pub(super) fn shifted(id: &str, cells: IVec2) -> Option<String> {
    let IVec2 { x, y } = cell_of(id)? + cells;
    Some(format!("{}/{x},{y}{}", layer_of(id), &id[stack_of(id).len()..]))
}

/// Where an id is only a place in a list, the list: a cell's stack, or a layer of unnamed sprites.
pub(super) fn list_of(id: &str) -> Option<&str> {
    let is_unnamed =
        family_of(id).rsplit('/').next().is_some_and(|name| name.parse::<u32>().is_ok());
    cell_of(id).map(|_| stack_of(id)).or(is_unnamed.then(|| layer_of(id)))
}
