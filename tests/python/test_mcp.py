"""`vkreel mcp`, as the official Python client sees it."""

import asyncio
import base64
import io
import json
import os

import mcp
from PIL import Image

import vkreel


def talk(program, conversation):
    async def run():
        server = mcp.StdioServerParameters(command=str(program.with_name("vkreel")), args=["mcp"], env=dict(os.environ))
        async with mcp.Client(server) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                text = result.content[0].text
                return text if result.is_error else json.loads(text), result.content[1:]

            await conversation(client, call)

    asyncio.run(run())


def picture(block):
    assert (block.type, block.mime_type) == ("image", "image/png")
    return Image.open(io.BytesIO(base64.b64decode(block.data))).convert("RGB")


def test_a_client_opens_a_capture_and_gets_a_pixel_history_and_pictures(program, reel):
    async def conversation(client, call):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert "save_texture" not in tools and {"x", "y"} <= set(tools["pixel_history"].input_schema["required"])
        assert "open_capture" in (await call("pixel_history", x=5, y=32))[0]
        assert (await call("open_capture", filepath=str(reel("planted"))))[0]["frame"] == 2

        history, _ = await call("pixel_history", x=5, y=32, frame=1)
        colours = [[entry["post_value"][channel] for channel in "rgb"] for entry in history["modifications"]]
        assert colours == [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
        shown, [image] = await call("get_texture_image")
        assert (shown["png"], picture(image).getpixel((5, 32))) == ({"image": 1}, (0, 255, 0))
        assert (await call("read_texture_pixels", x=5, y=32, w=1, h=1))[0]["pixels"]["data"] == [0, 1, 0, 1]
        assert "0 to 63" in (await call("pick_pixel", x=64, y=0))[0]
        assert "uses files" in (await call("save_texture", output_path="out.png"))[0]

        other = str(reel("planted --plant constant"))
        diff, images = await call("diff_captures", filepath=str(reel("planted")), other_filepath=other, frame=0)
        assert diff["first_difference"]["kind"] == "data"
        assert [picture(image).getpixel((5, 32)) for image in images[:2]] == [(0, 255, 0), (255, 255, 255)]

    talk(program, conversation)


def test_an_answer_of_an_inexact_replay_has_its_limitations(program, quirks):
    quirks("")
    vkreel.capture([program, "gpu-dependent", "--uses", "filter"], "test.reel")
    quirks("no-float-filter")

    async def conversation(_, call):
        await call("open_capture", filepath="test.reel")
        pixel, [warning] = await call("pick_pixel", x=0, y=0)
        assert "cannot filter" in pixel["limitations"][0] and "cannot filter" in warning.text
        actions, warnings = await call("list_actions")
        assert "limitations" not in actions and not warnings

    talk(program, conversation)


def test_a_long_result_comes_in_pages(program, reel):
    async def conversation(_, call):
        await call("open_capture", filepath=str(reel("planted --frames 1 --dots 1000")))
        page, _ = await call("list_events")
        total, events = page["total"], page["events"]
        assert len(events) < total / 4
        while "next_cursor" in page:
            page, _ = await call("next_page", cursor=page["next_cursor"])
            assert (page["path"], page["start"]) == ("/events", len(events))
            events += page["items"]
        assert [event["event_id"] for event in events] == list(range(1, total + 1))
        assert "cursor" in (await call("next_page", cursor="9.9"))[0]

    talk(program, conversation)
