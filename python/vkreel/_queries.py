# Generated from the catalogue of queries by `python/generate.py cargo run -q --`. Do not edit.
# ruff: noqa
# fmt: off
"""A method for each query."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from . import results
    from ._values import Path, ResourceRef


class Queries:
    def _call(self, name: str, arguments: dict[str, Any]) -> Any:
        raise NotImplementedError

    def open_capture(
        self,
    ) -> results.OpenedCapture:
        """Builds the frame's model, and counts what is in it.

        Needs no GPU.
        """
        result: results.OpenedCapture = self._call('open_capture', {})
        return result

    def close_capture(
        self,
    ) -> results.ClosedCapture:
        """Ends the replay and gives the GPU back. A later query starts it again.

        Needs no GPU.
        """
        result: results.ClosedCapture = self._call('close_capture', {})
        return result

    def get_capture_info(
        self,
    ) -> results.CaptureInfo:
        """The captured device and its known quirks, and the size of the picture.

        Needs no GPU.
        """
        result: results.CaptureInfo = self._call('get_capture_info', {})
        return result

    def get_frame_overview(
        self,
    ) -> results.FrameOverview:
        """The frame's work and memory in figures, and its render targets.

        Needs no GPU.
        """
        result: results.FrameOverview = self._call('get_frame_overview', {})
        return result

    def list_frames(
        self,
    ) -> results.FrameList:
        """The frames of the capture, with their times.

        Needs no GPU.
        """
        result: results.FrameList = self._call('list_frames', {})
        return result

    def list_actions(
        self,
        max_depth: int | None = None,
        filter_flags: Iterable[Literal['Clear', 'Drawcall', 'Dispatch', 'MeshDispatch', 'CmdList', 'SetMarker', 'PushMarker', 'PopMarker', 'Present', 'MultiAction', 'Copy', 'Resolve', 'GenMips', 'PassBoundary', 'DispatchRay', 'BuildAccStruct', 'Indexed', 'Instanced', 'Auto', 'Indirect', 'ClearColor', 'ClearDepthStencil', 'BeginPass', 'EndPass', 'CommandBufferBoundary']] | None = None,
        filter: str | None = None,
        event_type: Literal['draw', 'dispatch', 'clear', 'copy', 'resolve', 'all'] | None = None,
        parent_event_id: int | None = None,
        start: int | None = None,
        limit: int | None = None,
    ) -> results.ActionTree:
        """The tree of draws, dispatches, copies, clears and passes, under the program's debug labels.

        A filter keeps the actions that match and the labels above them.

        Needs no GPU.

        Args:
            max_depth: The levels of children to give below the top; all by default.
            filter_flags: Only actions with one of these flags.
            filter: Only actions whose name or `pipeline_name` holds this text, in any letter case.
            event_type: Only actions of this kind.
            parent_event_id: Start from the children of this label instead of the top.
            start: The first to give of the actions at the top, from 0.
            limit: The most to give of the actions at the top.
        """
        result: results.ActionTree = self._call('list_actions', {'max_depth': max_depth, 'filter_flags': filter_flags, 'filter': filter, 'event_type': event_type, 'parent_event_id': parent_event_id, 'start': start, 'limit': limit})
        return result

    def get_action_table(
        self,
    ) -> results.ActionTable:
        """The action tree as arrays with a row for each action, which is the quick way to get a large one whole.

        Needs no GPU.
        """
        result: results.ActionTable = self._call('get_action_table', {})
        return result

    def get_action(
        self,
        event_id: int | None = None,
        read_indirect: bool | None = None,
        sub_draw: int | None = None,
    ) -> results.ActionDetails:
        """An action's arguments, targets and place in the tree.

        Args:
            event_id: By default the selected event, or else the last action.
            read_indirect: Whether to read an indirect command's arguments from the GPU. By default they are read if a
                replay can start.
            sub_draw: The draw of an indirect draw or a multi-draw whose counts and offsets are given, from 0; by
                default the first.
        """
        result: results.ActionDetails = self._call('get_action', {'event_id': event_id, 'read_indirect': read_indirect, 'sub_draw': sub_draw})
        return result

    def set_event(
        self,
        event_id: int,
    ) -> results.SelectedEvent:
        """Selects the event that later queries of this frame use when they are given none.

        Needs no GPU.

        Args:
            event_id: Any event.
        """
        result: results.SelectedEvent = self._call('set_event', {'event_id': event_id})
        return result

    def search_actions(
        self,
        name_pattern: str | None = None,
        flags: Iterable[Literal['Clear', 'Drawcall', 'Dispatch', 'MeshDispatch', 'CmdList', 'SetMarker', 'PushMarker', 'PopMarker', 'Present', 'MultiAction', 'Copy', 'Resolve', 'GenMips', 'PassBoundary', 'DispatchRay', 'BuildAccStruct', 'Indexed', 'Instanced', 'Auto', 'Indirect', 'ClearColor', 'ClearDepthStencil', 'BeginPass', 'EndPass', 'CommandBufferBoundary']] | None = None,
        limit: int | None = None,
    ) -> results.ActionMatches:
        """The actions with some text in their name, or with some flags.

        Needs no GPU.

        Args:
            name_pattern: Part of the name or the `pipeline_name`, in any letter case.
            flags: Only actions with one of these flags.
            limit: The most to give.
        """
        result: results.ActionMatches = self._call('search_actions', {'name_pattern': name_pattern, 'flags': flags, 'limit': limit})
        return result

    def find_draws(
        self,
        filter: str | None = None,
        resource_id: ResourceRef | None = None,
        blend: bool | None = None,
        min_vertices: int | None = None,
        limit: int | None = None,
        may_use: bool = False,
    ) -> results.DrawMatches:
        """The draws, in order.

        Args:
            filter: Only draws with this text, in any letter case, in their name or in a label above them.
            resource_id: Only draws that use this image, buffer, sampler, shader or pipeline.
            blend: Only draws that blend, or only those that do not.
            min_vertices: Only draws whose call gives at least this many indices or vertices.
            limit: The most to give.
            may_use: Shows what may be used, which needs no GPU, in place of measuring what is.
        """
        result: results.DrawMatches = self._call('find_draws', {'filter': filter, 'resource_id': resource_id, 'blend': blend, 'min_vertices': min_vertices, 'limit': limit, 'may_use': may_use})
        return result

    def list_events(
        self,
        filter: str | None = None,
        first_event_id: int | None = None,
        limit: int | None = None,
    ) -> results.EventList:
        """Every queue call and recorded command, in the order of submission.

        Needs no GPU.

        Args:
            filter: Only commands whose name holds this text, in any letter case.
            first_event_id: Leave out the events before this one.
            limit: The most to give.
        """
        result: results.EventList = self._call('list_events', {'filter': filter, 'first_event_id': first_event_id, 'limit': limit})
        return result

    def get_event(
        self,
        event_id: int | None = None,
    ) -> results.EventDetails:
        """An event's call, with its decoded arguments, its stored messages and its call stack.

        Needs no GPU.

        Args:
            event_id: By default the selected event, or else the last.
        """
        result: results.EventDetails = self._call('get_event', {'event_id': event_id})
        return result

    def list_messages(
        self,
        event_id: int | None = None,
    ) -> results.MessageList:
        """The validation and driver messages that were stored while the frame was captured.

        Needs no GPU.

        Args:
            event_id: Only those of this event.
        """
        result: results.MessageList = self._call('list_messages', {'event_id': event_id})
        return result

    def analyze_render_passes(
        self,
        event_id: int | None = None,
        may_use: bool = False,
    ) -> results.PassList:
        """The render passes, with their targets, their draws and the images that they read.

        Args:
            event_id: The event whose pass `current_pass` gives.
            may_use: Shows what may be used, which needs no GPU, in place of measuring what is.
        """
        result: results.PassList = self._call('analyze_render_passes', {'event_id': event_id, 'may_use': may_use})
        return result

    def list_passes(
        self,
        event_id: int | None = None,
        may_use: bool = False,
    ) -> results.PassList:
        """Every pass: the render passes, and the runs of dispatches, ray launches and transfers between them.

        Args:
            event_id: The event whose pass `current_pass` gives.
            may_use: Shows what may be used, which needs no GPU, in place of measuring what is.
        """
        result: results.PassList = self._call('list_passes', {'event_id': event_id, 'may_use': may_use})
        return result

    def get_pipeline_state(
        self,
        event_id: int | None = None,
        sub_draw: int | None = None,
    ) -> results.PipelineState:
        """The shaders, fixed functions, buffers and targets at an event, with dynamic state filled in.

        Args:
            event_id: By default the selected event, or else the last draw or dispatch.
            sub_draw: One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding
                that takes a GPU.
        """
        result: results.PipelineState = self._call('get_pipeline_state', {'event_id': event_id, 'sub_draw': sub_draw})
        return result

    def get_shader_bindings(
        self,
        event_id: int | None = None,
        stage: str | None = None,
        limit: int | None = None,
        may_use: bool = False,
        sub_draw: int | None = None,
    ) -> results.ShaderBindings:
        """The buffers, images and samplers that are bound to a shader's resources.

        Of an array, it gives the elements that the event really uses, which one replay of the frame measures.

        Args:
            event_id: By default the selected event, or else the last draw or dispatch.
            stage: Such as `vertex`, `fragment` (or `pixel`) or `compute`; by default every stage.
            limit: The most elements to give of each descriptor array; 1024 by default.
            may_use: Gives every element that holds something, which needs no GPU.
            sub_draw: One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding
                that takes a GPU.
        """
        result: results.ShaderBindings = self._call('get_shader_bindings', {'event_id': event_id, 'stage': stage, 'limit': limit, 'may_use': may_use, 'sub_draw': sub_draw})
        return result

    def get_vertex_inputs(
        self,
        event_id: int | None = None,
        sub_draw: int | None = None,
    ) -> results.VertexInputs:
        """The index buffer, the vertex buffers and the layout of their attributes.

        Args:
            event_id: By default the selected event, or else the last draw or dispatch.
            sub_draw: One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding
                that takes a GPU.
        """
        result: results.VertexInputs = self._call('get_vertex_inputs', {'event_id': event_id, 'sub_draw': sub_draw})
        return result

    def get_draw_call_state(
        self,
        event_id: int | None = None,
        sub_draw: int | None = None,
        may_use: bool = False,
    ) -> results.DrawCallState:
        """A summary of a draw: its counts, its main state, its textures and its targets.

        Args:
            event_id: An action; by default the selected event, or else the last draw or dispatch.
            sub_draw: The draw of an indirect draw or a multi-draw whose counts are given, from 0.
            may_use: Shows what may be used, which needs no GPU, in place of measuring what is.
        """
        result: results.DrawCallState = self._call('get_draw_call_state', {'event_id': event_id, 'sub_draw': sub_draw, 'may_use': may_use})
        return result

    def get_ray_tracing_state(
        self,
        event_id: int | None = None,
        limit: int | None = None,
    ) -> results.RayTracingState:
        """The shader groups of a ray launch, and the records of its binding tables.

        Args:
            event_id: A ray launch; by default the selected event, or else the last launch.
            limit: The most records to read of each table; 1024 by default. With 0 no GPU is needed.
        """
        result: results.RayTracingState = self._call('get_ray_tracing_state', {'event_id': event_id, 'limit': limit})
        return result

    def get_acceleration_builds(
        self,
        event_id: int | None = None,
        limit: int | None = None,
    ) -> results.AccelerationBuilds:
        """The geometries and the instances from which a command builds acceleration structures.

        `get_resource_usage` of a structure gives the events that build it.

        Args:
            event_id: A build; by default the selected event, or else the last build.
            limit: The most instances to read of each structure; 1024 by default. With 0 no GPU is needed.
        """
        result: results.AccelerationBuilds = self._call('get_acceleration_builds', {'event_id': event_id, 'limit': limit})
        return result

    def diff_draw_calls(
        self,
        event_id1: int,
        event_id2: int,
        may_use: bool = False,
    ) -> results.DrawDiff:
        """The state that differs between two draws, with what each difference may do to the picture.

        Push and specialisation constants are compared by value, and buffers by where they are bound.

        Args:
            event_id1: An action.
            event_id2: The action to compare it with.
            may_use: Shows what may be used, which needs no GPU, in place of measuring what is.
        """
        result: results.DrawDiff = self._call('diff_draw_calls', {'event_id1': event_id1, 'event_id2': event_id2, 'may_use': may_use})
        return result

    def analyze_state_changes(
        self,
        track: Iterable[Literal['blend', 'depth', 'stencil', 'rasterizer', 'shader', 'vertex', 'index', 'viewport', 'render_target']] | None = None,
        pass_filter: str | None = None,
        limit: int | None = None,
    ) -> results.StateChanges:
        """How often each kind of state changes between consecutive draws, and the longest runs without a change.

        Needs no GPU.

        Args:
            track: The kinds of state to compare; all by default.
            pass_filter: Only draws in passes whose name holds this text, in any letter case.
            limit: The most runs to give; 5 by default.
        """
        result: results.StateChanges = self._call('analyze_state_changes', {'track': track, 'pass_filter': pass_filter, 'limit': limit})
        return result

    def list_textures(
        self,
        filter: str | None = None,
    ) -> results.TextureList:
        """The images that are alive during the frame.

        Needs no GPU.

        Args:
            filter: Only those whose name holds this text, in any letter case.
        """
        result: results.TextureList = self._call('list_textures', {'filter': filter})
        return result

    def list_buffers(
        self,
        filter: str | None = None,
    ) -> results.BufferList:
        """The buffers that are alive during the frame.

        Needs no GPU.

        Args:
            filter: Only those whose name holds this text, in any letter case.
        """
        result: results.BufferList = self._call('list_buffers', {'filter': filter})
        return result

    def list_resources(
        self,
        filter: str | None = None,
        all: bool = False,
    ) -> results.ResourceList:
        """The images and buffers that are alive during the frame, or every object.

        Needs no GPU.

        Args:
            filter: Only those whose name holds this text, in any letter case.
            all: Also views, samplers, pipelines and all other objects.
        """
        result: results.ResourceList = self._call('list_resources', {'filter': filter, 'all': all})
        return result

    def get_resource(
        self,
        resource_id: ResourceRef,
    ) -> results.ResourceDetails:
        """The call that made an object, such as a sampler, and the objects that it was made from.

        Needs no GPU.

        Args:
            resource_id: Any object.
        """
        result: results.ResourceDetails = self._call('get_resource', {'resource_id': resource_id})
        return result

    def get_resource_usage(
        self,
        resource_id: ResourceRef,
        limit: int | None = None,
        may_use: bool = False,
    ) -> results.ResourceUsage:
        """The events that use a resource, and how.

        Elements of descriptor arrays and data behind device addresses count if the shaders really reach them, which
        one replay of the frame measures. A single descriptor counts if the shader's code refers to it.

        Args:
            resource_id: An image, a buffer, an acceleration structure, a sampler, a shader or a pipeline.
            limit: The most uses to give.
            may_use: Shows what may be used, which needs no GPU, in place of measuring what is.
        """
        result: results.ResourceUsage = self._call('get_resource_usage', {'resource_id': resource_id, 'limit': limit, 'may_use': may_use})
        return result

    def get_event_usage(
        self,
        event_id: int | None = None,
        limit: int | None = None,
        may_use: bool = False,
        sub_draw: int | None = None,
    ) -> results.EventUsage:
        """The resources that an event uses, and how.

        Elements of descriptor arrays and data behind device addresses count if the shaders really reach them, which
        one replay of the frame measures. A single descriptor counts if the shader's code refers to it.

        Args:
            event_id: By default the selected event, or else the last draw or dispatch.
            limit: The most uses to give.
            may_use: Shows what may be used, which needs no GPU, in place of measuring what is.
            sub_draw: One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding
                that takes a GPU.
        """
        result: results.EventUsage = self._call('get_event_usage', {'event_id': event_id, 'limit': limit, 'may_use': may_use, 'sub_draw': sub_draw})
        return result

    def pick_pixel(
        self,
        x: int,
        y: int,
        event_id: int | None = None,
        resource_id: ResourceRef | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.Pixel:
        """The value of one pixel after an event.

        Args:
            x: From the left.
            y: From the top of the image as stored.
            event_id: By default the selected event, or else the last.
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.Pixel = self._call('pick_pixel', {'x': x, 'y': y, 'event_id': event_id, 'resource_id': resource_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'view': view, 'sub_draw': sub_draw})
        return result

    def read_texture_pixels(
        self,
        resource_id: ResourceRef | None = None,
        x: int | None = None,
        y: int | None = None,
        w: int | None = None,
        h: int | None = None,
        event_id: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        keep_srgb: bool = False,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.TexturePixels:
        """The pixels of an image, or of a region of it, as an array.

        Args:
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            x: The region's left edge; 0 by default.
            y: The region's top edge; 0 by default.
            w: The region's width; by default to the right edge.
            h: The region's height; by default to the bottom.
            event_id: By default the selected event, or else the last.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            keep_srgb: Give sRGB values as they are stored instead of making them linear.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.TexturePixels = self._call('read_texture_pixels', {'resource_id': resource_id, 'x': x, 'y': y, 'w': w, 'h': h, 'event_id': event_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'keep_srgb': keep_srgb, 'view': view, 'sub_draw': sub_draw})
        return result

    def get_texture_data(
        self,
        resource_id: ResourceRef | None = None,
        x: int | None = None,
        y: int | None = None,
        w: int | None = None,
        h: int | None = None,
        event_id: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.TextureData:
        """The bytes of an image, or of a region of it, in its own format.

        Args:
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            x: The region's left edge; 0 by default.
            y: The region's top edge; 0 by default.
            w: The region's width; by default to the right edge.
            h: The region's height; by default to the bottom.
            event_id: By default the selected event, or else the last.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.TextureData = self._call('get_texture_data', {'resource_id': resource_id, 'x': x, 'y': y, 'w': w, 'h': h, 'event_id': event_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'view': view, 'sub_draw': sub_draw})
        return result

    def get_texture_stats(
        self,
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        buckets: int | None = None,
        range: Iterable[float] | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.TextureStats:
        """The least, greatest and mean value of each channel, and the number of odd texels.

        It covers every texel of one mip level, in every sample unless one is given, and likewise in every layer of an
        image that is named.

        Args:
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            event_id: By default the selected event, or else the last.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            buckets: Also give a histogram with this many buckets.
            range: The ends of the histogram; by default the least and the greatest value.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.TextureStats = self._call('get_texture_stats', {'resource_id': resource_id, 'event_id': event_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'buckets': buckets, 'range': range, 'view': view, 'sub_draw': sub_draw})
        return result

    def sample_pixel_region(
        self,
        x: int | None = None,
        y: int | None = None,
        w: int | None = None,
        h: int | None = None,
        event_id: int | None = None,
        resource_id: ResourceRef | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.RegionSample:
        """Counts the pixels of a region that are NaN, infinite, negative or brighter than 10.

        Args:
            x: The region's left edge; 0 by default.
            y: The region's top edge; 0 by default.
            w: The region's width; by default to the right edge.
            h: The region's height; by default to the bottom.
            event_id: By default the selected event, or else the last.
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.RegionSample = self._call('sample_pixel_region', {'x': x, 'y': y, 'w': w, 'h': h, 'event_id': event_id, 'resource_id': resource_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'view': view, 'sub_draw': sub_draw})
        return result

    def get_texture_image(
        self,
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        channels: str | None = None,
        range: Iterable[float] | None = None,
        auto_range: bool = False,
        gamma: bool = False,
        highlight_invalid: bool = False,
        flip_y: bool = False,
        max_size: int | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.TextureImage:
        """A picture of an image, as the bytes of a PNG file. It is opaque unless `channels` has `a`.

        Args:
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            event_id: By default the selected event, or else the last.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            channels: The letters of `rgba` to show. One alone is shown in grey.
            range: The values shown as black and as white; by default 0 and 1, or 0 and 255 for integers.
            auto_range: Show the least value as black and the greatest as white.
            gamma: Take the values as linear light, and apply the sRGB curve.
            highlight_invalid: Show NaN in red, infinities in green and negative values in blue, over a grey picture.
            flip_y: Put the last row on top, as OpenGL's render targets need.
            max_size: Leave out rows and columns until neither side of the picture is longer than this.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.TextureImage = self._call('get_texture_image', {'resource_id': resource_id, 'event_id': event_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'channels': channels, 'range': range, 'auto_range': auto_range, 'gamma': gamma, 'highlight_invalid': highlight_invalid, 'flip_y': flip_y, 'max_size': max_size, 'view': view, 'sub_draw': sub_draw})
        return result

    def save_texture(
        self,
        resource_id: ResourceRef,
        path: Path,
        fmt: str | None = None,
        event_id: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        channels: str | None = None,
        range: Iterable[float] | None = None,
        auto_range: bool = False,
        gamma: bool = False,
        highlight_invalid: bool = False,
        flip_y: bool = False,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.SavedTexture:
        """Writes an image to a png, jpg, bmp, tga, hdr, exr or dds file.

        The last three keep the values. A dds file gets every mip level and layer unless one is given.

        Args:
            resource_id: An image.
            path: The file to write. Its folder is made if need be.
            fmt: The type of file; by default the path's extension.
            event_id: By default the selected event, or else the last.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            channels: The letters of `rgba` to show. One alone is shown in grey.
            range: The values shown as black and as white; by default 0 and 1, or 0 and 255 for integers.
            auto_range: Show the least value as black and the greatest as white.
            gamma: Take the values as linear light, and apply the sRGB curve.
            highlight_invalid: Show NaN in red, infinities in green and negative values in blue, over a grey picture.
            flip_y: Put the last row on top, as OpenGL's render targets need.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.SavedTexture = self._call('save_texture', {'resource_id': resource_id, 'path': path, 'fmt': fmt, 'event_id': event_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'channels': channels, 'range': range, 'auto_range': auto_range, 'gamma': gamma, 'highlight_invalid': highlight_invalid, 'flip_y': flip_y, 'view': view, 'sub_draw': sub_draw})
        return result

    def save_render_target(
        self,
        resource_id: ResourceRef | None = None,
        path: Path | None = None,
        event_id: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        channels: str | None = None,
        range: Iterable[float] | None = None,
        auto_range: bool = False,
        gamma: bool = False,
        highlight_invalid: bool = False,
        flip_y: bool = False,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.SavedTargets:
        """Writes a render target, as it is after an event, to an image file.

        Args:
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            path: The file to write, whose extension gives its type; `target-ID.png` by default.
            event_id: By default the selected event, or else the last.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            channels: The letters of `rgba` to show. One alone is shown in grey.
            range: The values shown as black and as white; by default 0 and 1, or 0 and 255 for integers.
            auto_range: Show the least value as black and the greatest as white.
            gamma: Take the values as linear light, and apply the sRGB curve.
            highlight_invalid: Show NaN in red, infinities in green and negative values in blue, over a grey picture.
            flip_y: Put the last row on top, as OpenGL's render targets need.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.SavedTargets = self._call('save_render_target', {'resource_id': resource_id, 'path': path, 'event_id': event_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'channels': channels, 'range': range, 'auto_range': auto_range, 'gamma': gamma, 'highlight_invalid': highlight_invalid, 'flip_y': flip_y, 'view': view, 'sub_draw': sub_draw})
        return result

    def export_draw_textures(
        self,
        event_id: int,
        path: Path,
        fmt: str | None = None,
        inputs: bool = False,
    ) -> results.ExportedTextures:
        """Writes each render target of a draw to a folder and, on request, each texture that it reads.

        Args:
            event_id: An action.
            path: The folder, which is made if need be. Files are named `event-ID-color0`, `event-ID-depth` and so on.
            fmt: The type of file; `png` by default.
            inputs: Also the textures that the shaders read.
        """
        result: results.ExportedTextures = self._call('export_draw_textures', {'event_id': event_id, 'path': path, 'fmt': fmt, 'inputs': inputs})
        return result

    def get_buffer_data(
        self,
        resource_id: ResourceRef,
        offset: int = 0,
        length: int | None = None,
        event_id: int | None = None,
        format: str | None = None,
        stride: int | None = None,
        layout: str | None = None,
        packing: Literal['std140', 'std430', 'scalar'] | None = None,
        first_row: int = 0,
        limit: int | None = None,
        dtype: Literal['float16', 'bfloat16', 'float32', 'float64', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'] | None = None,
        shape: Iterable[int] | None = None,
    ) -> results.BufferData:
        """The bytes of a buffer after an event and, on request, the same as texels, structs or a tensor.

        Args:
            resource_id: A buffer.
            offset: The first byte.
            length: The most bytes to read; by default to the end.
            event_id: By default the selected event, or else the last.
            format: Also decode the bytes as rows of this Vulkan format, such as `R32G32B32_SFLOAT`. Of one with depth
                and stencil, they are the depth, as a copy to a buffer gives it.
            stride: The bytes from one row to the next; by default the size of the format or of the layout.
            layout: Also decode the bytes by these declarations in GLSL or Slang, such as `vec3 position, normal; mat4
                bones[2];`. A row is the members outside any struct, or else the last struct, or an element of the
                array that ends the last block.
            packing: Where the `layout` names none. By default `std430` for a `buffer`, `std140` for a `uniform`, and
                else `scalar`.
            first_row: The first row of the `layout` to give.
            limit: The most rows of the `layout` to give; by default all.
            dtype: Also give the bytes as a tensor of this type. `bfloat16` comes as `float32`, which holds it
                exactly.
            shape: The tensor's lengths, of which the last changes fastest. One may be -1, for as many as fit, which
                is the default.
        """
        result: results.BufferData = self._call('get_buffer_data', {'resource_id': resource_id, 'offset': offset, 'length': length, 'event_id': event_id, 'format': format, 'stride': stride, 'layout': layout, 'packing': packing, 'first_row': first_row, 'limit': limit, 'dtype': dtype, 'shape': shape})
        return result

    def get_mesh(
        self,
        event_id: int,
        vertex_buffer: ResourceRef | None = None,
        index_buffer: ResourceRef | None = None,
        instance: int = 0,
        sub_draw: int = 0,
    ) -> results.Mesh:
        """A draw's mesh, before the vertex shader, as arrays.

        Which attributes are positions, normals and texture coordinates is a guess from their names and values.

        Args:
            event_id: A draw.
            vertex_buffer: A buffer to read in place of the first vertex buffer.
            index_buffer: A buffer to read in place of the index buffer.
            instance: The instance whose per-instance attributes are given, from 0.
            sub_draw: Which draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.Mesh = self._call('get_mesh', {'event_id': event_id, 'vertex_buffer': vertex_buffer, 'index_buffer': index_buffer, 'instance': instance, 'sub_draw': sub_draw})
        return result

    def export_mesh(
        self,
        event_id: int,
        vertex_buffer: ResourceRef | None = None,
        index_buffer: ResourceRef | None = None,
        instance: int = 0,
        sub_draw: int = 0,
        path: Path | None = None,
        fmt: Literal['obj', 'gltf', 'glb'] | None = None,
        view: int | None = None,
    ) -> results.Mesh:
        """A draw's mesh, as `get_mesh` gives it, and as an OBJ or glTF file if a path is given.

        Where no vertex buffer holds the positions, they are taken from the vertex shader's output.

        Args:
            event_id: A draw.
            vertex_buffer: A buffer to read in place of the first vertex buffer.
            index_buffer: A buffer to read in place of the index buffer.
            instance: The instance whose per-instance attributes are given, from 0.
            sub_draw: Which draw of an indirect draw or a multi-draw, from 0.
            path: The file to write. Its folder is made if need be.
            fmt: The type of file; by default the path's extension.
            view: The view of a multiview pass in which the vertex shader gives the positions; by default its first.
        """
        result: results.Mesh = self._call('export_mesh', {'event_id': event_id, 'vertex_buffer': vertex_buffer, 'index_buffer': index_buffer, 'instance': instance, 'sub_draw': sub_draw, 'path': path, 'fmt': fmt, 'view': view})
        return result

    def list_acceleration_structures(
        self,
        event_id: int | None = None,
    ) -> results.AccelerationStructures:
        """The acceleration structures that exist at an event, whenever they were built.

        Args:
            event_id: By default the selected event, or else the last.
        """
        result: results.AccelerationStructures = self._call('list_acceleration_structures', {'event_id': event_id})
        return result

    def get_acceleration_structure(
        self,
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
        start: int | None = None,
        limit: int | None = None,
    ) -> results.AccelerationStructure:
        """The instances or the geometries of an acceleration structure, as its last build, update or copy has left it.

        Args:
            resource_id: An acceleration structure; by default the one that is bound at the event, or else the newest
                top-level one.
            event_id: By default the selected event, or else the last.
            start: The first instance or geometry to give, from 0.
            limit: The most instances or geometries to give; 1024 by default.
        """
        result: results.AccelerationStructure = self._call('get_acceleration_structure', {'resource_id': resource_id, 'event_id': event_id, 'start': start, 'limit': limit})
        return result

    def get_acceleration_geometry(
        self,
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
        limit: int | None = None,
    ) -> results.AccelerationGeometry:
        """The triangles and boxes of an acceleration structure as arrays, with those of all its instances.

        Args:
            resource_id: An acceleration structure; by default the one that is bound at the event, or else the newest
                top-level one.
            event_id: By default the selected event, or else the last.
            limit: The most primitives to give, over all meshes; 4000000 by default. A geometry that would pass it is
                left out.
        """
        result: results.AccelerationGeometry = self._call('get_acceleration_geometry', {'resource_id': resource_id, 'event_id': event_id, 'limit': limit})
        return result

    def pick_acceleration_structure(
        self,
        origin: Iterable[float],
        direction: Iterable[float],
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
    ) -> results.StructurePick:
        """The first triangle or box of an acceleration structure that a line from a point meets, whatever its mask and
        flags.

        Args:
            origin: Where the line starts: x, y and z.
            direction: Where it goes: x, y and z.
            resource_id: An acceleration structure; by default the one that is bound at the event, or else the newest
                top-level one.
            event_id: By default the selected event, or else the last.
        """
        result: results.StructurePick = self._call('pick_acceleration_structure', {'origin': origin, 'direction': direction, 'resource_id': resource_id, 'event_id': event_id})
        return result

    def export_acceleration_structure(
        self,
        path: Path,
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
    ) -> results.ExportedStructure:
        """Saves an acceleration structure as a glTF scene, with a node for each active instance.

        A box becomes twelve triangles. An instance's index, mask and flags are among the `extras` of its node.

        Args:
            path: The file to write, which ends in `.gltf` or `.glb`. Its folder is made if need be.
            resource_id: An acceleration structure; by default the one that is bound at the event, or else the newest
                top-level one.
            event_id: By default the selected event, or else the last.
        """
        result: results.ExportedStructure = self._call('export_acceleration_structure', {'path': path, 'resource_id': resource_id, 'event_id': event_id})
        return result

    def explain_ray(
        self,
        x: int,
        y: int = 0,
        z: int = 0,
        event_id: int | None = None,
        stage: Literal['vertex', 'tessellation_control', 'tessellation_evaluation', 'geometry', 'fragment', 'compute', 'task', 'mesh', 'ray_generation', 'any_hit', 'closest_hit', 'miss', 'intersection', 'callable'] | None = None,
        fragment_index: int | None = None,
        instance: int | None = None,
        limit: int | None = None,
        miss_limit: int | None = None,
        sample: int | None = None,
        layer: int | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.RayExplanation:
        """Each ray that a pixel or an invocation cast, what it hit, and why it missed each instance near its path.

        The rays of a ray pipeline and those of ray queries are both given, from whichever shader cast them.

        Args:
            x: Of the launch id, the global invocation id or the pixel. It is the vertex's place in the draw for a
                vertex shader, and the primitive or the patch for a geometry or tessellation shader.
            y: As `x`. It is the instance for a vertex shader, and the invocation for a geometry or tessellation
                control shader.
            z: Of the launch id or the global invocation id.
            event_id: A ray launch, a dispatch or a draw; by default the selected event, or else the last that can
                cast rays.
            stage: Which shader of a draw; by default the last that has a ray query.
            fragment_index: The fragment's `fragment_index` in `pixel_history`; by default the last fragment that
                passed, or else the last.
            instance: The one instance whose misses are wanted, however far from a ray it is.
            limit: The most rays to give; 256 by default.
            miss_limit: The most misses to give for each ray; 32 by default.
            sample: One sample of a multisampled pixel.
            layer: The layer of a layered attachment.
            view: A view of a multiview pass; by default its first.
            sub_draw: Which draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.RayExplanation = self._call('explain_ray', {'x': x, 'y': y, 'z': z, 'event_id': event_id, 'stage': stage, 'fragment_index': fragment_index, 'instance': instance, 'limit': limit, 'miss_limit': miss_limit, 'sample': sample, 'layer': layer, 'view': view, 'sub_draw': sub_draw})
        return result

    def disassemble_shader(
        self,
        event_id: int | None = None,
        stage: str | None = None,
        target: Literal['spirv', 'glsl', 'hlsl', 'source'] | None = None,
        index: int | None = None,
        binary: bool = False,
        sub_draw: int | None = None,
    ) -> results.Disassembly:
        """A shader as SPIR-V assembly, as GLSL or HLSL, or as the source that its compiler embedded.

        Args:
            event_id: By default the selected event, or else the last draw or dispatch.
            stage: Such as `vertex`, `fragment` (or `pixel`) or `compute`. It is needed unless the event has one
                shader.
            target: `spirv` by default. `source` gives the main file, and then each included file under a title.
            index: Which of a ray tracing pipeline's shaders of this stage, from 0.
            binary: Also give the module's bytes.
            sub_draw: One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding
                that takes a GPU.
        """
        result: results.Disassembly = self._call('disassemble_shader', {'event_id': event_id, 'stage': stage, 'target': target, 'index': index, 'binary': binary, 'sub_draw': sub_draw})
        return result

    def get_shader_reflection(
        self,
        event_id: int | None = None,
        stage: str | None = None,
        index: int | None = None,
        sub_draw: int | None = None,
    ) -> results.ShaderReflection:
        """A shader's inputs, outputs, resources and constants.

        Args:
            event_id: By default the selected event, or else the last draw or dispatch.
            stage: Such as `vertex`, `fragment` (or `pixel`) or `compute`; by default the fragment shader, or else the
                first.
            index: Which of a ray tracing pipeline's shaders of this stage, from 0.
            sub_draw: One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding
                that takes a GPU.
        """
        result: results.ShaderReflection = self._call('get_shader_reflection', {'event_id': event_id, 'stage': stage, 'index': index, 'sub_draw': sub_draw})
        return result

    def get_cbuffer_contents(
        self,
        event_id: int | None = None,
        stage: str | None = None,
        slot: int = 0,
        filter: str | None = None,
        element: int = 0,
        limit: int | None = None,
        index: int | None = None,
        sub_draw: int | None = None,
    ) -> results.ConstantValues:
        """The values in a uniform block, in the push constants or in the specialisation constants, by name.

        Args:
            event_id: By default the selected event, or else the last draw or dispatch.
            stage: Such as `vertex`, `fragment` (or `pixel`) or `compute`. It is needed unless the event has one
                shader.
            slot: The block's `index` in `get_shader_bindings`: uniform blocks come first, then push constants.
            filter: Only members whose name holds this text, in any letter case.
            element: Which block of an array of them.
            limit: The most elements to give of each array.
            index: Which of a ray tracing pipeline's shaders of this stage, from 0.
            sub_draw: One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding
                that takes a GPU.
        """
        result: results.ConstantValues = self._call('get_cbuffer_contents', {'event_id': event_id, 'stage': stage, 'slot': slot, 'filter': filter, 'element': element, 'limit': limit, 'index': index, 'sub_draw': sub_draw})
        return result

    def pixel_history(
        self,
        x: int,
        y: int,
        event_id: int | None = None,
        resource_id: ResourceRef | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.PixelModifications:
        """Every clear, draw, copy, resolve and storage write that reached a pixel, fragment by fragment.

        Of a multisampled image it follows one sample, by default the first.

        Args:
            x: From the left.
            y: From the top of the image as stored.
            event_id: The last event to take in; by default the selected event, or else the frame's last.
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.PixelModifications = self._call('pixel_history', {'x': x, 'y': y, 'event_id': event_id, 'resource_id': resource_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'view': view, 'sub_draw': sub_draw})
        return result

    def trace_pixel(
        self,
        x: int,
        y: int,
        event_id: int | None = None,
        resource_id: ResourceRef | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        limit: int | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.PixelTrace:
        """Follows a pixel back through blits, copies, resolves and full-screen passes to the draws of the scene behind
        it.

        It logs where each pass reads the images that the frame has written, in which face and mip level. Of several
        reads of one image, as in a blur, it follows the middle one. A resolve leads to every sample.

        Args:
            x: From the left.
            y: From the top of the image as stored.
            event_id: The last event to take in; by default the selected event, or else the frame's last.
            resource_id: An image; by default the first colour slot in use at the event, or at the last draw before
                it.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            limit: The most pixels to follow; 32 by default.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.PixelTrace = self._call('trace_pixel', {'x': x, 'y': y, 'event_id': event_id, 'resource_id': resource_id, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'limit': limit, 'view': view, 'sub_draw': sub_draw})
        return result

    def explain_draw(
        self,
        event_id: int,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.DrawExplanation:
        """Finds the stage at which a draw vanishes, and the state that is responsible.

        It draws the draw again with one stage after another switched on, and counts the samples that are left.

        Args:
            event_id: A draw.
            view: One view of a multiview pass; by default all together.
            sub_draw: One draw of an indirect draw or a multi-draw, from 0, as if it were the last; by default all
                together.
        """
        result: results.DrawExplanation = self._call('explain_draw', {'event_id': event_id, 'view': view, 'sub_draw': sub_draw})
        return result

    def get_post_vs_data(
        self,
        event_id: int,
        stage: Literal['vertex', 'vsin', 'vsout', 'gsout'] | None = None,
        instance: int = 0,
        sub_draw: int = 0,
        limit: int | None = None,
        view: int | None = None,
        stream: int | None = None,
    ) -> results.PostVertices:
        """A draw's vertices after its vertex, tessellation, geometry or mesh shader, as the GPU computed them.

        Args:
            event_id: A draw.
            stage: `vertex`, the default, is `vsout`. `vsin` gives the attributes, and `gsout` what the last stage
                emits. A draw of mesh tasks has only what its mesh shader outputs.
            instance: The instance, from 0.
            sub_draw: Which draw of an indirect draw or a multi-draw, from 0.
            limit: The most vertices to give; by default all.
            view: A view of a multiview pass; by default its first.
            stream: For `gsout`: a stream of the geometry shader; by default the first that it emits to.
        """
        result: results.PostVertices = self._call('get_post_vs_data', {'event_id': event_id, 'stage': stage, 'instance': instance, 'sub_draw': sub_draw, 'limit': limit, 'view': view, 'stream': stream})
        return result

    def debug_shader_at_pixel(
        self,
        x: int,
        y: int,
        event_id: int | None = None,
        resource_id: ResourceRef | None = None,
        primitive: int | None = None,
        fragment_index: int | None = None,
        limit: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.ShaderTrace:
        """Each value that the fragment shader computes at a pixel, by source line and variable where the module has
        them.

        Without a `sample`, it takes the first sample of a multisampled pixel at which a fragment passes.

        Args:
            x: From the left.
            y: From the top of the image as stored.
            event_id: A draw. For any other event, it is the last draw before it that wrote the pixel. By default the
                selected event, or else the last.
            resource_id: The image that holds the pixel; by default the first colour slot in use, or the depth of a
                pass without colour.
            primitive: The fragment's primitive; by default the last fragment that passed, or else the last.
            fragment_index: The fragment's `fragment_index` in `pixel_history`, which also tells instances apart.
            limit: The most steps to give; 10000 by default.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.ShaderTrace = self._call('debug_shader_at_pixel', {'x': x, 'y': y, 'event_id': event_id, 'resource_id': resource_id, 'primitive': primitive, 'fragment_index': fragment_index, 'limit': limit, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'view': view, 'sub_draw': sub_draw})
        return result

    def debug_vertex(
        self,
        event_id: int,
        vertex: int,
        instance: int = 0,
        sub_draw: int = 0,
        limit: int | None = None,
        view: int | None = None,
    ) -> results.ShaderTrace:
        """Each value that the vertex shader computes for one vertex.

        Args:
            event_id: A draw.
            vertex: The vertex's place in the draw, from 0: its row in `get_post_vs_data`.
            instance: The instance, from 0.
            sub_draw: Which draw of an indirect draw or a multi-draw, from 0.
            limit: The most steps to give; 10000 by default.
            view: A view of a multiview pass; by default its first.
        """
        result: results.ShaderTrace = self._call('debug_vertex', {'event_id': event_id, 'vertex': vertex, 'instance': instance, 'sub_draw': sub_draw, 'limit': limit, 'view': view})
        return result

    def debug_compute(
        self,
        event_id: int,
        invocation: Iterable[int] | None = None,
        limit: int | None = None,
        sub_draw: int = 0,
    ) -> results.ShaderTrace:
        """Each value that one invocation of a compute shader computes.

        Args:
            event_id: A dispatch.
            invocation: The global invocation id: x, and perhaps y and z. By default 0, 0, 0.
            limit: The most steps to give; 10000 by default.
            sub_draw: Which dispatch of generated commands, from 0.
        """
        result: results.ShaderTrace = self._call('debug_compute', {'event_id': event_id, 'invocation': invocation, 'limit': limit, 'sub_draw': sub_draw})
        return result

    def debug_tessellation(
        self,
        event_id: int,
        stage: str | None = None,
        patch: int | None = None,
        vertex: int = 0,
        limit: int | None = None,
        instance: int = 0,
        sub_draw: int = 0,
        view: int | None = None,
    ) -> results.ShaderTrace:
        """Each value that a tessellation control or evaluation shader computes for one vertex.

        Args:
            event_id: A draw.
            stage: `tessellation_control` or `tessellation_evaluation`, which is the default.
            patch: The patch's place in the instance, from 0; by default the first.
            vertex: For control: its `gl_InvocationID`. For evaluation: one of the patch's distinct vertices or,
                without a `patch`, a row of `get_post_vs_data`.
            limit: The most steps to give; 10000 by default.
            instance: The instance, from 0.
            sub_draw: Which draw of an indirect draw or a multi-draw, from 0.
            view: A view of a multiview pass; by default its first.
        """
        result: results.ShaderTrace = self._call('debug_tessellation', {'event_id': event_id, 'stage': stage, 'patch': patch, 'vertex': vertex, 'limit': limit, 'instance': instance, 'sub_draw': sub_draw, 'view': view})
        return result

    def debug_geometry(
        self,
        event_id: int,
        primitive: int = 0,
        invocation: int = 0,
        limit: int | None = None,
        instance: int = 0,
        sub_draw: int = 0,
        view: int | None = None,
    ) -> results.ShaderTrace:
        """Each value that a geometry shader computes for one primitive. An output has a value for each vertex that it
        emits.

        Args:
            event_id: A draw.
            primitive: The place of its input among the instance's primitives, from 0.
            invocation: Its `gl_InvocationID`.
            limit: The most steps to give; 10000 by default.
            instance: The instance, from 0.
            sub_draw: Which draw of an indirect draw or a multi-draw, from 0.
            view: A view of a multiview pass; by default its first.
        """
        result: results.ShaderTrace = self._call('debug_geometry', {'event_id': event_id, 'primitive': primitive, 'invocation': invocation, 'limit': limit, 'instance': instance, 'sub_draw': sub_draw, 'view': view})
        return result

    def debug_mesh(
        self,
        event_id: int,
        stage: str | None = None,
        workgroup: Iterable[int] | None = None,
        invocation: Iterable[int] | None = None,
        task_workgroup: Iterable[int] | None = None,
        sub_draw: int = 0,
        view: int | None = None,
        limit: int | None = None,
    ) -> results.ShaderTrace:
        """Each value that one invocation of a task or a mesh shader computes. Its outputs are those of its whole
        workgroup.

        Args:
            event_id: A draw of mesh tasks.
            stage: `task` or `mesh`, which is the default.
            workgroup: Its `gl_WorkGroupID`: x, and perhaps y and z. By default 0, 0, 0.
            invocation: Its `gl_LocalInvocationID`, in the same way.
            task_workgroup: For a mesh shader after a task shader: the workgroup that launched it, in the same way.
            sub_draw: Which draw of an indirect draw, from 0.
            view: A view of a multiview pass; by default its first.
            limit: The most steps to give; 10000 by default.
        """
        result: results.ShaderTrace = self._call('debug_mesh', {'event_id': event_id, 'stage': stage, 'workgroup': workgroup, 'invocation': invocation, 'task_workgroup': task_workgroup, 'sub_draw': sub_draw, 'view': view, 'limit': limit})
        return result

    def debug_ray(
        self,
        event_id: int,
        x: int = 0,
        y: int = 0,
        z: int = 0,
        ray: int | None = None,
        stage: str | None = None,
        limit: int | None = None,
    ) -> results.RayTrace:
        """Each value that one invocation of a ray launch computes, in its ray generation shader and in all that its rays
        run.

        For rays that a compute or a fragment shader casts with a ray query, debug that shader.

        Args:
            event_id: A ray launch.
            x: The launch id, as `gl_LaunchIDEXT`.
            y: Its second component.
            z: Its third component.
            ray: Follow only this one of the ray generation shader's `calls`, from 0; by default all that fit in the
                log.
            stage: Only the shaders of this stage log steps, which is quicker. The others still give their inputs and
                outputs.
            limit: The most steps to give of each invocation; 10000 by default.
        """
        result: results.RayTrace = self._call('debug_ray', {'event_id': event_id, 'x': x, 'y': y, 'z': z, 'ray': ray, 'stage': stage, 'limit': limit})
        return result

    def list_shader_prints(
        self,
        event_ids: Iterable[int] | None = None,
        first_event: int | None = None,
        last_event: int | None = None,
        stage: str | None = None,
        invocation: Iterable[int] | None = None,
        filter: str | None = None,
        limit: int | None = None,
    ) -> results.ShaderPrints:
        """What the shaders of each event print with `debugPrintfEXT`, or with `printf` in HLSL and Slang.

        The shaders are the program's, or those of experiments. No validation layer is needed.

        Args:
            event_ids: Events. A label stands for all under it, and the beginning of a render pass for the pass.
            first_event: The first of a range of events; by default the frame's first.
            last_event: The last of a range of events, included; by default the frame's last.
            stage: Only the shaders of this stage.
            invocation: Only this pixel, vertex index, global invocation id or launch id: x, and perhaps y and z.
            filter: Only messages that hold this text, in any letter case.
            limit: The most messages to give of each event; 1000 by default.
        """
        result: results.ShaderPrints = self._call('list_shader_prints', {'event_ids': event_ids, 'first_event': first_event, 'last_event': last_event, 'stage': stage, 'invocation': invocation, 'filter': filter, 'limit': limit})
        return result

    def add_experiment(
        self,
        kind: Literal['skip', 'shader', 'flat_color', 'wireframe', 'small_textures', 'texture', 'state'],
        event_ids: Iterable[int] | None = None,
        first_event: int | None = None,
        last_event: int | None = None,
        stage: str | None = None,
        source: str | None = None,
        language: Literal['glsl', 'hlsl', 'slang'] | None = None,
        spirv: bytes | None = None,
        entry_point: str | None = None,
        everywhere: bool = False,
        color: Iterable[float] | None = None,
        set: int | None = None,
        binding: int | None = None,
        element: int | None = None,
        image: bytes | None = None,
        state: Any = None,
        index: int | None = None,
        sub_draw: int | None = None,
    ) -> results.ExperimentList:
        """Changes some events for all later queries that replay the frame, on top of earlier experiments.

        Queries that need no GPU, such as `get_pipeline_state`, still describe the capture.

        Args:
            kind: `small_textures` puts 2x2 texels in place of every colour texture; `texture` puts `image` at one
                binding.
            event_ids: Events. A label stands for all under it, and the beginning of a render pass for the pass.
            first_event: The first of a range of events; by default the frame's first.
            last_event: The last of a range of events, included; by default the frame's last.
            stage: For `shader`: the stage to replace; by default fragment, compute at a dispatch, or ray generation
                at a launch.
            source: For `shader`: GLSL, HLSL or Slang text. It gets the macros and the included files that the old
                module records.
            language: For `shader`: the language of `source`; GLSL by default, or Slang for a text without `#version`
                in the place of Slang.
            spirv: For `shader`: a SPIR-V module, in place of `source`.
            entry_point: For `shader`: the function that is the entry point of HLSL, Slang or SPIR-V; `main` by
                default.
            everywhere: For `shader`: also change every other event that uses the same module and entry point.
            color: For `flat_color`: red, green, blue and perhaps alpha, from 0 to 1; magenta by default.
            set: For `texture`: the descriptor set; 0 by default.
            binding: For `texture`: the binding.
            element: For `texture`: the element of an array of descriptors; 0 by default.
            image: For `texture`: the bytes of a png, jpg, bmp, tga, hdr or exr file.
            state: For `state`: the parts of `get_pipeline_state` to change, as in `{"rasterizer": {"cull_mode":
                "NONE"}}`.
            index: For `shader`: which of a ray tracing pipeline's shaders of this stage, from 0.
            sub_draw: For `shader` at generated commands: the sub-draw whose shader is replaced, in each sequence that
                runs it. By default all their shaders of the stage are.
        """
        result: results.ExperimentList = self._call('add_experiment', {'kind': kind, 'event_ids': event_ids, 'first_event': first_event, 'last_event': last_event, 'stage': stage, 'source': source, 'language': language, 'spirv': spirv, 'entry_point': entry_point, 'everywhere': everywhere, 'color': color, 'set': set, 'binding': binding, 'element': element, 'image': image, 'state': state, 'index': index, 'sub_draw': sub_draw})
        return result

    def list_experiments(
        self,
    ) -> results.ExperimentList:
        """The experiments that are in force, oldest first."""
        result: results.ExperimentList = self._call('list_experiments', {})
        return result

    def remove_experiments(
        self,
        experiment_ids: Iterable[int] | None = None,
    ) -> results.ExperimentList:
        """Undoes experiments.

        Args:
            experiment_ids: By default all.
        """
        result: results.ExperimentList = self._call('remove_experiments', {'experiment_ids': experiment_ids})
        return result

    def compare_experiments(
        self,
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
        runs: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        channels: str | None = None,
        range: Iterable[float] | None = None,
        auto_range: bool = False,
        gamma: bool = False,
        highlight_invalid: bool = False,
        flip_y: bool = False,
        experiment_ids: Iterable[int] | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.ExperimentComparison:
        """The picture and the frame's time without and with the experiments, and their difference.

        Args:
            resource_id: The image to compare; by default the first colour slot in use at the event, or at the last
                draw before it.
            event_id: The event after which it is compared; by default the selected event, or else the last.
            runs: How often each side is timed; 5 by default, and 0 for no times.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            channels: The letters of `rgba` to show. One alone is shown in grey.
            range: The values shown as black and as white; by default 0 and 1, or 0 and 255 for integers.
            auto_range: Show the least value as black and the greatest as white.
            gamma: Take the values as linear light, and apply the sRGB curve.
            highlight_invalid: Show NaN in red, infinities in green and negative values in blue, over a grey picture.
            flip_y: Put the last row on top, as OpenGL's render targets need.
            experiment_ids: The experiments that "before" goes without; by default all.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
        """
        result: results.ExperimentComparison = self._call('compare_experiments', {'resource_id': resource_id, 'event_id': event_id, 'runs': runs, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'channels': channels, 'range': range, 'auto_range': auto_range, 'gamma': gamma, 'highlight_invalid': highlight_invalid, 'flip_y': flip_y, 'experiment_ids': experiment_ids, 'view': view, 'sub_draw': sub_draw})
        return result

    def try_experiment(
        self,
        kind: Literal['skip', 'shader', 'flat_color', 'wireframe', 'small_textures', 'texture', 'state'],
        event_ids: Iterable[int] | None = None,
        first_event: int | None = None,
        last_event: int | None = None,
        stage: str | None = None,
        source: str | None = None,
        language: Literal['glsl', 'hlsl', 'slang'] | None = None,
        spirv: bytes | None = None,
        entry_point: str | None = None,
        everywhere: bool = False,
        color: Iterable[float] | None = None,
        set: int | None = None,
        binding: int | None = None,
        element: int | None = None,
        image: bytes | None = None,
        state: Any = None,
        file: Path | None = None,
        also: Iterable[Mapping[str, Any]] | None = None,
        output: str | None = None,
        resource_id: ResourceRef | None = None,
        event_id: int | None = None,
        runs: int | None = None,
        mip: int | None = None,
        layer: int | None = None,
        sample: int | None = None,
        aspect: Literal['color', 'depth', 'stencil', 'plane0', 'plane1', 'plane2'] | None = None,
        channels: str | None = None,
        range: Iterable[float] | None = None,
        auto_range: bool = False,
        gamma: bool = False,
        highlight_invalid: bool = False,
        flip_y: bool = False,
        index: int | None = None,
        sub_draw: int | None = None,
        view: int | None = None,
    ) -> results.ExperimentComparison:
        """Adds an experiment, compares the frame without and with it, and undoes it.

        Args:
            kind: `small_textures` puts 2x2 texels in place of every colour texture; `texture` puts `image` at one
                binding.
            event_ids: Events. A label stands for all under it, and the beginning of a render pass for the pass.
            first_event: The first of a range of events; by default the frame's first.
            last_event: The last of a range of events, included; by default the frame's last.
            stage: For `shader`: the stage to replace; by default fragment, compute at a dispatch, or ray generation
                at a launch.
            source: For `shader`: GLSL, HLSL or Slang text. It gets the macros and the included files that the old
                module records.
            language: For `shader`: the language of `source`; GLSL by default, or Slang for a text without `#version`
                in the place of Slang.
            spirv: For `shader`: a SPIR-V module, in place of `source`.
            entry_point: For `shader`: the function that is the entry point of HLSL, Slang or SPIR-V; `main` by
                default.
            everywhere: For `shader`: also change every other event that uses the same module and entry point.
            color: For `flat_color`: red, green, blue and perhaps alpha, from 0 to 1; magenta by default.
            set: For `texture`: the descriptor set; 0 by default.
            binding: For `texture`: the binding.
            element: For `texture`: the element of an array of descriptors; 0 by default.
            image: For `texture`: the bytes of a png, jpg, bmp, tga, hdr or exr file.
            state: For `state`: the parts of `get_pipeline_state` to change, as in `{"rasterizer": {"cull_mode":
                "NONE"}}`.
            file: The file that holds the shader (`.spv`, `.hlsl` or GLSL), the image or the state.
            also: Further experiments to combine with it: a list of objects with the arguments of `add_experiment`.
            output: A folder for `before.png`, `after.png` and `difference.png`, which the result then leaves out.
            resource_id: The image to compare; by default the first colour slot in use at the event, or at the last
                draw before it.
            event_id: The event after which it is compared; by default the selected event, or else the last.
            runs: How often each side is timed; 5 by default, and 0 for no times.
            mip: The mip level; by default the one that the event draws to, or else 0.
            layer: The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
            sample: One sample of a multisampled image; by default colours are averaged, and other values are sample
                0's.
            aspect: By default colour, or else depth.
            channels: The letters of `rgba` to show. One alone is shown in grey.
            range: The values shown as black and as white; by default 0 and 1, or 0 and 255 for integers.
            auto_range: Show the least value as black and the greatest as white.
            gamma: Take the values as linear light, and apply the sRGB curve.
            highlight_invalid: Show NaN in red, infinities in green and negative values in blue, over a grey picture.
            flip_y: Put the last row on top, as OpenGL's render targets need.
            index: For `shader`: which of a ray tracing pipeline's shaders of this stage, from 0.
            sub_draw: Stop after this draw of an indirect draw or a multi-draw, from 0.
            view: A view of the multiview pass that last drew to the image, in place of `layer`.
        """
        result: results.ExperimentComparison = self._call('try_experiment', {'kind': kind, 'event_ids': event_ids, 'first_event': first_event, 'last_event': last_event, 'stage': stage, 'source': source, 'language': language, 'spirv': spirv, 'entry_point': entry_point, 'everywhere': everywhere, 'color': color, 'set': set, 'binding': binding, 'element': element, 'image': image, 'state': state, 'file': file, 'also': also, 'output': output, 'resource_id': resource_id, 'event_id': event_id, 'runs': runs, 'mip': mip, 'layer': layer, 'sample': sample, 'aspect': aspect, 'channels': channels, 'range': range, 'auto_range': auto_range, 'gamma': gamma, 'highlight_invalid': highlight_invalid, 'flip_y': flip_y, 'index': index, 'sub_draw': sub_draw, 'view': view})
        return result

    def check_shader(
        self,
        source: str,
        stage: str,
        language: Literal['glsl', 'hlsl', 'slang'] | None = None,
        entry_point: str | None = None,
        event_id: int | None = None,
        index: int | None = None,
        sub_draw: int | None = None,
    ) -> results.CheckedShader:
        """Compiles GLSL, HLSL or Slang, and gives the errors by line.

        Args:
            source: The shader's text.
            stage: Such as `vertex`, `fragment` (or `pixel`) or `compute`.
            language: GLSL by default, or Slang for a text without `#version` in the place of Slang.
            entry_point: The function that is the entry point of HLSL or Slang; `main` by default.
            event_id: An event whose shader of this stage the text is an edit of. It gets that module's macros and
                included files.
            index: Which of that event's shaders of this stage, if it is a ray launch, from 0.
            sub_draw: The sub-draw whose shader it would replace, at generated commands.
        """
        result: results.CheckedShader = self._call('check_shader', {'source': source, 'stage': stage, 'language': language, 'entry_point': entry_point, 'event_id': event_id, 'index': index, 'sub_draw': sub_draw})
        return result

    def get_metrics(
        self,
        granularity: Literal['draw', 'pass', 'frame', 'pipeline', 'label'] | None = None,
        runs: int | None = None,
        counters: Iterable[Literal['input_vertices', 'input_primitives', 'vertex_invocations', 'geometry_invocations', 'geometry_primitives', 'clipper_invocations', 'clipper_primitives', 'fragment_invocations', 'tessellation_patches', 'tessellation_evaluation_invocations', 'compute_invocations', 'samples_passed']] | None = None,
        all_counters: bool = False,
        driver_counters: Iterable[str] | None = None,
        event_ids: Iterable[int] | None = None,
        first_event: int | None = None,
        last_event: int | None = None,
        label_depth: int | None = None,
    ) -> results.Metrics:
        """Measures GPU time, pipeline statistics and samples passed, by draw, pass, pipeline or label, or of the frame.

        A GPU overlaps draws, so a draw's time is how much later it ends than the work before it. Timing each draw
        slows a frame down: passes give the truer total.

        Args:
            granularity: `draw`, the default, also takes in dispatches, ray launches, clears and copies. `pipeline`
                and `label` sum those.
            runs: How often the frame is timed; 5 by default, and 0 for no times.
            counters: What to count; by default nothing.
            all_counters: Count all that `counters` can name.
            driver_counters: Names from `list_driver_counters`. Over several events, amounts are summed and levels are
                averaged.
            event_ids: Events. A label stands for all under it, and the beginning of a render pass for the pass.
            first_event: The first of a range of events; by default the frame's first.
            last_event: The last of a range of events, included; by default the frame's last.
            label_depth: How many levels of labels count; by default all, so that work counts for its innermost label
                alone.
        """
        result: results.Metrics = self._call('get_metrics', {'granularity': granularity, 'runs': runs, 'counters': counters, 'all_counters': all_counters, 'driver_counters': driver_counters, 'event_ids': event_ids, 'first_event': first_event, 'last_event': last_event, 'label_depth': label_depth})
        return result

    def export_metrics(
        self,
        path: Path,
        fmt: Literal['csv', 'perfetto'] | None = None,
        granularity: Literal['draw', 'pass', 'frame', 'pipeline', 'label'] | None = None,
        runs: int | None = None,
        counters: Iterable[Literal['input_vertices', 'input_primitives', 'vertex_invocations', 'geometry_invocations', 'geometry_primitives', 'clipper_invocations', 'clipper_primitives', 'fragment_invocations', 'tessellation_patches', 'tessellation_evaluation_invocations', 'compute_invocations', 'samples_passed']] | None = None,
        all_counters: bool = False,
        driver_counters: Iterable[str] | None = None,
        event_ids: Iterable[int] | None = None,
        first_event: int | None = None,
        last_event: int | None = None,
        label_depth: int | None = None,
    ) -> results.ExportedMetrics:
        """Writes what `get_metrics` measures to a CSV file, or to a JSON trace that Perfetto opens.

        A trace lays the median times end to end, with draws under their passes.

        Args:
            path: The file to write. Its folder is made if need be.
            fmt: By default `csv` for a path that ends in `.csv`, and else `perfetto`.
            granularity: `draw`, the default, also takes in dispatches, ray launches, clears and copies. `pipeline`
                and `label` sum those.
            runs: How often the frame is timed; 5 by default, and 0 for no times.
            counters: What to count; by default nothing.
            all_counters: Count all that `counters` can name.
            driver_counters: Names from `list_driver_counters`. Over several events, amounts are summed and levels are
                averaged.
            event_ids: Events. A label stands for all under it, and the beginning of a render pass for the pass.
            first_event: The first of a range of events; by default the frame's first.
            last_event: The last of a range of events, included; by default the frame's last.
            label_depth: How many levels of labels count; by default all, so that work counts for its innermost label
                alone.
        """
        result: results.ExportedMetrics = self._call('export_metrics', {'path': path, 'fmt': fmt, 'granularity': granularity, 'runs': runs, 'counters': counters, 'all_counters': all_counters, 'driver_counters': driver_counters, 'event_ids': event_ids, 'first_event': first_event, 'last_event': last_event, 'label_depth': label_depth})
        return result

    def list_driver_counters(
        self,
    ) -> results.DriverCounterList:
        """Lists the hardware counters that the replaying GPU offers through `VK_KHR_performance_query`, for
        `get_metrics`.
        """
        result: results.DriverCounterList = self._call('list_driver_counters', {})
        return result

    def get_pass_timing(
        self,
        granularity: Literal['pass', 'draw_call', 'pipeline', 'label'] | None = None,
        top_n: int | None = None,
        runs: int | None = None,
    ) -> results.PassTimings:
        """The measured GPU time of the costliest passes, draws, pipelines or labels, worst first.

        Args:
            granularity: `pass` by default.
            top_n: The most entries to give; 20 by default.
            runs: How often the frame is timed; 5 by default.
        """
        result: results.PassTimings = self._call('get_pass_timing', {'granularity': granularity, 'top_n': top_n, 'runs': runs})
        return result

    def analyze_overdraw(
        self,
        sample_count: int | None = None,
        resource_id: ResourceRef | None = None,
        event_ids: Iterable[int] | None = None,
        first_event: int | None = None,
        last_event: int | None = None,
        after_tests: bool = False,
        wireframe: bool = False,
        mip: int | None = None,
        layer: int | None = None,
        view: int | None = None,
        sub_draw: int | None = None,
    ) -> results.Overdraw:
        """Counts the fragments at each pixel of a render target, and gives a heat map.

        Args:
            sample_count: The number of worst pixels to list; 64 by default. Every pixel is counted.
            resource_id: A render target; by default the colour target that the chosen events draw to most.
            event_ids: Events. A label stands for all under it, and the beginning of a render pass for the pass.
            first_event: The first of a range of events; by default the frame's first.
            last_event: The last of a range of events, included; by default the frame's last.
            after_tests: Count only the fragments that pass the depth and stencil tests.
            wireframe: Count the fragments of the primitives' edges.
            mip: The target's mip level; by default the one that is drawn to most.
            layer: One layer of the target's image; by default all that the draws can reach.
            view: One view of a multiview pass, in place of `layer`.
            sub_draw: One draw of an indirect draw or a multi-draw, from 0. That must be the only draw chosen.
        """
        result: results.Overdraw = self._call('analyze_overdraw', {'sample_count': sample_count, 'resource_id': resource_id, 'event_ids': event_ids, 'first_event': first_event, 'last_event': last_event, 'after_tests': after_tests, 'wireframe': wireframe, 'mip': mip, 'layer': layer, 'view': view, 'sub_draw': sub_draw})
        return result

    def analyze_bandwidth(
        self,
    ) -> results.Bandwidth:
        """Estimates the frame's memory traffic from measured counts of samples, vertices and invocations."""
        result: results.Bandwidth = self._call('analyze_bandwidth', {})
        return result

    def report(
        self,
        runs: int | None = None,
    ) -> results.FrameReport:
        """Runs every diagnostic, with timing, overdraw and bandwidth. The worst finding comes first, with its event and
        a fix.

        Args:
            runs: How often the frame is timed; 5 by default, and 0 for no times.
        """
        result: results.FrameReport = self._call('report', {'runs': runs})
        return result

    def diagnose_negative_values(
        self,
        event_id: int | None = None,
    ) -> results.InvalidValues:
        """Finds the draws and dispatches that write NaN, infinite or negative values, and the images that hold them.

        Every fragment's output is checked, so a value is also found where the format clamps it or a later draw covers
        it.

        Args:
            event_id: An action, a label or the beginning of a pass; by default the whole frame.
        """
        result: results.InvalidValues = self._call('diagnose_negative_values', {'event_id': event_id})
        return result

    def diagnose_precision_issues(
        self,
        event_id: int | None = None,
    ) -> results.PrecisionIssues:
        """Finds half-precision arithmetic in shaders, and formats that may be too narrow for their use.

        It reads the code and the state, so its findings are risks. Desktop GPUs ignore `mediump`, and phones do not.

        Needs no GPU.

        Args:
            event_id: An action, a label or the beginning of a pass; by default the whole frame.
        """
        result: results.PrecisionIssues = self._call('diagnose_precision_issues', {'event_id': event_id})
        return result

    def diagnose_reflection_mismatch(
        self,
        event_id: int | None = None,
    ) -> results.ReflectionMismatches:
        """Finds shader inputs, outputs and resources that do not match what is bound.

        Needs no GPU.

        Args:
            event_id: An action, a label or the beginning of a pass; by default the whole frame.
        """
        result: results.ReflectionMismatches = self._call('diagnose_reflection_mismatch', {'event_id': event_id})
        return result

    def diagnose_mobile_risks(
        self,
        event_id: int | None = None,
    ) -> results.MobileRisks:
        """Finds what would be slow or unsafe on Adreno, Mali, PowerVR and Apple GPUs, whichever GPU was captured.

        Needs no GPU.

        Args:
            event_id: An action, a label or the beginning of a pass; by default the whole frame.
        """
        result: results.MobileRisks = self._call('diagnose_mobile_risks', {'event_id': event_id})
        return result

    def get_memory_report(
        self,
        limit: int | None = None,
    ) -> results.MemoryReport:
        """Where memory goes in the whole run: its peak, leaks, aliases, unused resources and churn.

        Needs no GPU.

        Args:
            limit: The most rows in each list but that of leaks; 20 by default.
        """
        result: results.MemoryReport = self._call('get_memory_report', {'limit': limit})
        return result

    def get_memory_timeline(
        self,
        points: int | None = None,
        first_step: int | None = None,
        last_step: int | None = None,
    ) -> results.MemoryTimeline:
        """The bytes allocated and used over time: in all, in each heap and in each memory type.

        Needs no GPU.

        Args:
            points: The most points; 1000 by default. Each keeps the peak of the steps that it stands for.
            first_step: The first step to cover.
            last_step: The last step to cover.
        """
        result: results.MemoryTimeline = self._call('get_memory_timeline', {'points': points, 'first_step': first_step, 'last_step': last_step})
        return result

    def get_memory_map(
        self,
        step: int | None = None,
        at_peak: bool = False,
        block: int | None = None,
        limit: int | None = None,
    ) -> results.MemoryMap:
        """Each block of device memory with the resources, gaps and aliases in it, at the end of the frame.

        Needs no GPU.

        Args:
            step: After this step of the timeline instead.
            at_peak: At the peak instead.
            block: Only the block with this id.
            limit: Only this many of the largest blocks.
        """
        result: results.MemoryMap = self._call('get_memory_map', {'step': step, 'at_peak': at_peak, 'block': block, 'limit': limit})
        return result

    def list_memory_resources(
        self,
        step: int | None = None,
        at_peak: bool = False,
        whole_run: bool = False,
        kind: Literal['buffer', 'image', 'memory'] | None = None,
        name: str | None = None,
        limit: int | None = None,
    ) -> results.MemoryObjects:
        """The buffers and images that are live at the end of the frame, with their memory and lifetimes.

        Needs no GPU.

        Args:
            step: After this step of the timeline instead.
            at_peak: At the peak instead.
            whole_run: All of the whole run instead.
            kind: Only those of this kind.
            name: Only those whose names hold this text, in any letter case.
            limit: Only this many of the largest.
        """
        result: results.MemoryObjects = self._call('list_memory_resources', {'step': step, 'at_peak': at_peak, 'whole_run': whole_run, 'kind': kind, 'name': name, 'limit': limit})
        return result

    def list_unused_memory(
        self,
        limit: int | None = None,
        may_use: bool = False,
        max_frames: int | None = None,
    ) -> results.UnusedMemory:
        """The resources that had memory and that no submitted work read, in the whole run.

        Where the frame indexes descriptor arrays or follows addresses, replays measure what is really read.

        Args:
            limit: Only this many of the largest.
            may_use: Counts all that may be used as used, which needs no GPU.
            max_frames: The most frames to measure; 16 by default. Of a longer capture, only this frame is.
        """
        result: results.UnusedMemory = self._call('list_unused_memory', {'limit': limit, 'may_use': may_use, 'max_frames': max_frames})
        return result

    def list_memory_leaks(
        self,
    ) -> results.MemoryLeakList:
        """What was still live when its device or allocator was destroyed, with call stacks where they were recorded.

        Needs no GPU.
        """
        result: results.MemoryLeakList = self._call('list_memory_leaks', {})
        return result

    def list_memory_churn(
        self,
        limit: int | None = None,
    ) -> results.MemoryChurnList:
        """What is allocated and freed frame after frame.

        Needs no GPU.

        Args:
            limit: Only this many groups, those with the most bytes.
        """
        result: results.MemoryChurnList = self._call('list_memory_churn', {'limit': limit})
        return result

    def diff_memory(
        self,
        from_frame: int,
        limit: int | None = None,
    ) -> results.MemoryDifference:
        """What was allocated and freed from the end of another frame to the end of this one.

        Needs no GPU.

        Args:
            from_frame: The other frame.
            limit: Only this many of the largest in each list.
        """
        result: results.MemoryDifference = self._call('diff_memory', {'from_frame': from_frame, 'limit': limit})
        return result

    def get_allocation_statistics(
        self,
    ) -> results.AllocationStatistics:
        """Counts of the VMA calls, their threads, and the values in their create infos.

        Needs no GPU.
        """
        result: results.AllocationStatistics = self._call('get_allocation_statistics', {})
        return result

    def replay_allocations(
        self,
        allocators: Iterable[str] | None = None,
        simulate: bool = False,
        repetitions: int | None = None,
        lines: str | None = None,
        statistics: bool = False,
        dump_after_lines: Iterable[int] | None = None,
        detailed_dump_after_lines: Iterable[int] | None = None,
        defragment_after_lines: Iterable[int] | None = None,
        defragmentation_flags: int = 0,
    ) -> results.AllocatorResults:
        """Plays the whole run's allocations through VMA under one allocator or several, to set beside the memory report.

        Args:
            allocators: Each is `vma`, `min-memory`, `min-time`, `min-offset` or `dedicated`, with an optional block
                size as in `vma:64M`, or `all`. By default `vma`.
            simulate: Plays on a model of the recorded device, with no GPU.
            repetitions: How often to play, each time with a fresh device.
            lines: Only these lines, such as `-10,15,18-25,31-`.
            statistics: Also finds the peaks of each heap and type.
            dump_after_lines: Gives VMA's JSON after each of these lines.
            detailed_dump_after_lines: The same, with the map of each block.
            defragment_after_lines: Defragments everything after each of these lines.
            defragmentation_flags: The algorithm for that: 0 or 2 balanced, 1 fast, 4 full, 8 extensive.
        """
        result: results.AllocatorResults = self._call('replay_allocations', {'allocators': allocators, 'simulate': simulate, 'repetitions': repetitions, 'lines': lines, 'statistics': statistics, 'dump_after_lines': dump_after_lines, 'detailed_dump_after_lines': detailed_dump_after_lines, 'defragment_after_lines': defragment_after_lines, 'defragmentation_flags': defragmentation_flags})
        return result

    def export_allocations(
        self,
        output_path: Path,
    ) -> results.ExportedAllocations:
        """Writes a capture's allocations as a VMA 1.8 recording, inferred from its creates and binds.

        Needs no GPU.

        Args:
            output_path: The `.csv` file to write.
        """
        result: results.ExportedAllocations = self._call('export_allocations', {'output_path': output_path})
        return result
