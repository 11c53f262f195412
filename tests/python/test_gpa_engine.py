"""GPA's metadata, contents, experiments and metrics."""

import json

import numpy
import pytest

from vkreel.compat import gpa as GPA

BLACK, RED, GREEN, BLUE, WHITE = (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


class Scene:
    def __init__(self, path, first=2, last=2):
        stream = GPA.Stream(path)
        self.player = GPA.RangePlayer(stream, stream.get_range(first, last))
        self.engine = GPA.PlaybackEngine(self.player)
        self.metadata = self.engine.get_metadata()
        callables = enumerate(self.player.range_cache)
        self.draws = [index for index, call in callables if call._category & GPA.CallableTypeEnum.Draw]
        self.bindings = self.metadata.get_resource_bindings_at_index(self.draws[0])

    def names(self, resources):
        ids = [getattr(it, "resource_id", it) for it in resources]
        return [self.metadata.get_metadata_for_resource(it).debug_name for it in ids]

    def picture(self, draw=-1):
        request = GPA.ResourceDataRequest(self.draws[draw], [self.bindings.outputs[0].resource_id])
        [result] = self.engine.execute_resource_request(request)
        return numpy.frombuffer(result.resource_data, numpy.uint8).reshape(64, 64, 4)[..., :3]

    def squares(self, draw=-1):
        return [tuple(pixel) for pixel in self.picture(draw)[8, [12, 32, 52]].tolist()]

    def colors(self):
        return set(map(tuple, self.picture().reshape(-1, 3).tolist())) - {BLACK}

    def fragment_shader(self, language):
        return self.metadata.get_source_for_shader(GPA.ShaderRequest(self.bindings.shaders[1], language))


@pytest.fixture
def scene(reel):
    return Scene(reel("labelled-meshes"))


@pytest.fixture
def textured(reel):
    """A white square with a blue texture at set 0, binding 0."""
    return Scene(reel("immutable-sampler"))


def test_bindings_and_metadata_need_no_driver(scene, use_driver):
    use_driver("none.json")
    bindings, metadata = scene.bindings, scene.metadata
    lists = bindings.inputs, bindings.outputs, bindings.vertexBuffers, bindings.indexBuffers
    assert list(map(scene.names, lists)) == [["placements"], ["canvas", "depth"], ["vertices"], ["indices"]]
    assert [index for index, it in enumerate(metadata.get_all_resource_bindings()) if it.is_draw_call] == scene.draws
    # Beside those five: two shaders, the buffer of the last draw, and the one that the canvas is copied to.
    assert metadata.resource_count == len(metadata.get_all_bound_resources()) == 9
    assert not metadata.is_valid_resource(9999) and not metadata.get_metadata_for_resource(9999)
    depth = metadata.get_metadata_for_resource(bindings.outputs[1].resource_id)
    assert (depth.sub_type, depth.width, depth.format) == (GPA.TextureTypeEnum.Texture2D, 64, "D16_UNORM")
    indices = metadata.get_metadata_for_resource(bindings.indexBuffers[0])
    assert (indices.length, indices.sub_type) == (12, GPA.BufferTypeEnum.Index)
    [shader] = metadata.get_metadata_for_resource(bindings.shaders[1]).shader_source
    assert shader.shader_stage == GPA.ShaderStageEnum.Fragment
    assert [source.language for source in shader.shader_sources] == ["GLSL", "HLSL", "SPIRV"]
    assert not scene.fragment_shader(GPA.ShaderLanguageEnum.DXIL)
    assert json.loads(metadata.pipeline_json_at_erg(scene.draws[1]))["rasterizer"]["cull_mode"] == "BACK"


def test_a_sampler_is_described(textured):
    _, sampler = (it.resource_id for it in textured.bindings.inputs)
    described = textured.metadata.get_metadata_for_resource(sampler).sampler_metadata
    assert (described.mag_filter, described.compare_enable) == (GPA.FilterEnum.Nearest, False)
    assert json.loads(textured.metadata.get_sampler_json(sampler))["magFilter"] == "VK_FILTER_NEAREST"


def test_parts_of_resources_are_read_after_a_call(scene):
    assert scene.squares(draw=1) == [RED, GREEN, BLACK]
    box, words = GPA.RequestedResource(scene.bindings.outputs[0].resource_id), GPA.RequestedResource()
    box.texture.box = GPA.TextureBox(x=19, y=19, width=2, height=1)
    words.id, words.buffer.offset, words.buffer.range = scene.bindings.indexBuffers[0], 4, 4
    texels, indices = scene.engine.execute_resource_request(GPA.ResourceDataRequest(scene.draws[0], [box, words]))
    assert (list(texels.resource_data), texels.metadata.texture.row_stride) == ([*RED, 255, *BLACK, 255], 8)
    assert (bytes(indices.resource_data), indices.metadata.debug_name) == (b"\1\0\2\0", "indices")


def test_calls_are_disabled_and_enabled_in_their_own_frame_and_engine(reel):
    scene = Scene(reel("labelled-meshes"), 1, 2)
    scene.engine.disable_calls([scene.draws[0], *scene.draws[4:]])
    scene.engine.execute_range()
    assert (scene.squares(draw=2), scene.squares()) == ([BLACK, GREEN, BLUE], [RED, BLACK, BLACK])
    scene.engine.enable_calls([scene.draws[5], 100, 200, 300])
    assert scene.squares() == [RED, BLACK, BLUE]
    with pytest.raises(GPA.Error, match="vkCmdBindIndexBuffer"):
        scene.engine.disable_calls([scene.draws[0] - 1])
    disabling, scene.engine = scene.engine, GPA.PlaybackEngine(scene.player)
    assert scene.squares() == [RED, GREEN, BLUE]
    scene.engine = disabling
    scene.engine.enable_all_calls()
    assert scene.squares() == [RED, GREEN, BLUE]


def test_prebuilt_and_pipeline_experiments_combine_and_are_undone(scene):
    before = scene.picture()
    flat, culled = GPA.SimpleFragmentShaderExperiment(), GPA.Experiment()
    flat.color = [1, 1, 1, 1]
    state = json.loads(scene.metadata.pipeline_json_at_erg(scene.draws[2]))
    state["rasterizer"]["cull_mode"] = "FRONT_AND_BACK"
    culled.pipeline_as_json = json.dumps(state)
    scene.engine.apply_experiment(flat, [scene.draws[0], "ignored"])
    scene.engine.apply_experiment(GPA.WireframeExperiment(), scene.draws[1])
    scene.engine.apply_experiment(culled, scene.draws[2])
    assert (scene.squares(), scene.colors()) == ([WHITE, BLACK, BLACK], {WHITE, GREEN})
    scene.engine.remove_experiments()
    assert (scene.picture() == before).all()


def test_a_shader_is_edited_validated_and_applied(scene):
    shader, experiment = scene.fragment_shader(GPA.ShaderLanguageEnum.GLSL), GPA.Experiment()
    sound = shader.contents
    shader.contents = sound.replace("= color;", "= colour;")
    assert not scene.engine.validate_shader(shader) and "colour" in scene.engine.shader_errors[0]
    shader.contents = sound.replace("= color;", "= color.gbra;")
    assert scene.engine.validate_shader(shader)
    experiment.add_shader(shader)
    scene.engine.apply_experiment(experiment, scene.draws[:2])
    experiment.remove_shader("Fragment")
    scene.engine.apply_experiment(experiment, scene.draws[2])
    assert scene.squares() == [BLUE, RED, BLUE]
    for language in (GPA.ShaderLanguageEnum.HLSL, GPA.ShaderLanguageEnum.SPIRV):
        scene.engine.remove_experiments()
        experiment.add_shader(shader := scene.fragment_shader(language))
        assert scene.engine.validate_shader(shader), scene.engine.shader_errors
        scene.engine.apply_experiment(experiment, scene.draws)
        assert scene.squares() == [RED, GREEN, BLUE]


def test_textures_are_replaced(textured):
    small, own = GPA.TwoByTwoTextureReplacementExperiment(), GPA.ResourceExperiment()
    small.add_target_replacement_binding(GPA.ImageBinding(descriptor_set=0, binding=0))
    textured.engine.apply_experiment(small, textured.draws)
    assert textured.colors() == {RED, GREEN, BLUE, WHITE}
    textured.engine.remove_experiments()
    own.set_image_data(GPA.ImageData(7, bytes([0, 255, 255, 255]), GPA.ImageMetadata(1, 1, format="B8G8R8A8_UNORM")))
    own.set_image_at_binding(GPA.ImageBinding(handle=7))
    textured.engine.apply_experiment(own, textured.draws)
    assert textured.colors() == {(255, 255, 0)}
    own.remove_image_data(7)
    assert (own.image_data, own.image_bindings) == ({}, {})


def test_metrics_are_summed_over_ranges_and_see_experiments(scene):
    extractor, (first, _, last) = scene.engine.get_metrics_extractor(), scene.draws
    [request] = extractor.get_requests_for_metrics(["gpu_time_ms", "samples_passed"], [first, (first, last)])
    result = scene.engine.execute(request)
    assert [values["samples_passed"] for values in result] == [256, 768]
    assert 0 < result[0]["gpu_time_ms"] < result[1]["gpu_time_ms"]
    scene.engine.disable_calls([first])
    scene.player.prepare_for_metrics_collection(first, last)
    result = scene.engine.execute(*extractor.get_requests_for_metrics(["input_vertices"]))
    assert sum(values["input_vertices"] for values in result) == 8
    assert result.ranges[-1] == (last, last)
    with pytest.raises(GPA.Error, match="no metric 'flops'"):
        extractor.get_requests_for_metrics(["flops"])
