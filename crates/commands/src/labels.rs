//! The text that a program gives to its commands and objects.

use std::borrow::Cow;

use vkreel_codec::ids::ObjectId;
use vkreel_codec::{Arena, Call, match_call};

use crate::forms::newest_form;

/// The text of a call that begins or inserts a debug label.
pub fn label_text<'a>(call: Call<'a>, arena: &'a Arena) -> Option<Cow<'a, str>> {
    match_call! { newest_form(call, arena);
        CmdBeginDebugUtilsLabelEXT | CmdInsertDebugUtilsLabelEXT
        | QueueBeginDebugUtilsLabelEXT | QueueInsertDebugUtilsLabelEXT (it) =>
            Some(it.get(|it| &it.label_info)?.text(|info| &info.label_name).unwrap_or_default()),
        _ => None,
    }
}

/// The object that a call names, and its name. An empty one takes the name away.
pub fn object_name<'a>(call: Call<'a>, arena: &'a Arena) -> Option<(ObjectId, Cow<'a, str>)> {
    let naming = newest_form(call, arena).try_args::<vkreel_schema::args::SetDebugUtilsObjectNameEXT>()?;
    let info = naming.get(|it| &it.name_info)?;
    Some((
        info.object_handle.into(),
        info.text(|info| &info.object_name).unwrap_or_default(),
    ))
}
