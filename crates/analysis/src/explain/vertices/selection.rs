//! Picks the vertices of one instance of one sub-draw, in one view.

use vkreel_codec::ids::EventId;
use vkreel_shader::Selection;

use crate::contents::check_view;
use crate::model::Action;
use crate::queries::{GetMesh, Mesh};
use crate::values::Array;
use crate::{Inspector, Query, Result};

/// The draw's mesh, and the `gl_VertexIndex` of each vertex in the draw's order. A restart has none, nor has an index
/// that lies outside its buffer.
pub(in crate::explain) fn drawn_vertices(
    frame: &Inspector,
    event_id: EventId,
    instance: u32,
    sub_draw: u32,
) -> Result<(Mesh, Vec<Option<u32>>)> {
    let mesh = GetMesh {
        event_id,
        instance,
        sub_draw,
        ..GetMesh::default()
    }
    .run(frame)?;
    let ids = words(&mesh.vertex_ids);
    let drawn = words(&mesh.indices)
        .into_iter()
        .map(|row| ids.get(row as usize).copied())
        .collect();
    Ok((mesh, drawn))
}

pub(super) fn words(array: &Array) -> Vec<u32> {
    array.to_vec().unwrap_or_default()
}

/// Picks the vertices of one instance, by default in the first view. `sub_draw` is one that the draw has.
pub(in crate::explain) fn vertex_selection(
    frame: &Inspector,
    action: &Action,
    instance: u32,
    sub_draw: u32,
    view: Option<u32>,
) -> Result<Selection> {
    let draws = frame.draw_arguments(action)?;
    Ok(Selection {
        instance_index: draws
            .get(sub_draw as usize)
            .map(|draw| draw.instance_offset.wrapping_add(instance)),
        draw_index: frame.draw_index(&action.event, sub_draw, draws.len())?,
        view: chosen_view(frame, action, view)?,
        ..Selection::default()
    })
}

/// By default the first of a multiview pass.
pub(super) fn chosen_view(frame: &Inspector, action: &Action, view: Option<u32>) -> Result<Option<u32>> {
    let subpass = frame.model()?.subpass_at(&action.event);
    let first_view = subpass
        .filter(|it| it.view_mask != 0)
        .map(|it| it.view_mask.trailing_zeros());
    Ok(view.map(|view| check_view(subpass, view)).transpose()?.or(first_view))
}
