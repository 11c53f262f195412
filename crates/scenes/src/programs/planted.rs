//! A scene in which one thing at a time can be changed.

use super::support::*;

const PLANTS: [&str; 9] = [
    "none", "blend", "constant", "shader", "texel", "vertex", "draw", "order", "ids",
];
const YELLOW: Rgba = [255, 255, 0, 255];

/// Draws a red texture of 4 x 4 texels over the canvas (`Backdrop`), `--dots N` green dots of one pixel from (0, 32) on
/// (`Dots`), a blue square from a vertex buffer at (48, 0) (`Instances`), and a blue square at (32, 0) (`Badge`).
///
/// | `--plant` | Changes, from frame `--from N` on |
/// |---|---|
/// | `blend` | the dots are added to the backdrop, and so are yellow |
/// | `constant` | dot 5 is white |
/// | `shader` | the badge's shader swaps red and blue |
/// | `texel` | texel (1, 3) is green |
/// | `vertex` | the square from the vertex buffer is green |
/// | `draw` | a white dot at (0, 20) is drawn before dot 5 |
/// | `order` | dot 5 is drawn last of the dots |
/// | `ids` | nothing that is drawn: objects have other ids, and data reaches the GPU another way |
pub fn planted(args: &Args) -> Result<()> {
    let plant = args.text("plant").unwrap_or("none");
    let from = args.value("from", 0)?;
    let dots = args.value("dots", 12u32)?;
    ensure!(
        PLANTS.contains(&plant) && dots > 5,
        "--plant is one of {PLANTS:?}, and there are more than five dots"
    );
    let gpu = Gpu::new()?;
    if plant == "ids" {
        plain_texture(&gpu, "", WHITE)?;
    }
    let canvas = Canvas::new(&gpu)?;
    let sampler = nearest_sampler(&gpu)?;
    let textured = gpu.graphics("textured", &textured_spec())?;
    let instanced = gpu.graphics("instanced", &instanced_spec())?;
    let shaders = [RECTANGLE_SHADER, shader!("programs/swizzled.frag")];
    let swizzled = gpu.graphics(
        "swizzled",
        &GraphicsSpec::new(&shaders).color(CANVAS_FORMAT, Blend::Opaque),
    )?;
    let added = GraphicsSpec::new(&[RECTANGLE_SHADER, COLOR_SHADER]).color(CANVAS_FORMAT, Blend::Additive);
    let added = gpu.graphics("added", &added)?;

    for frame in args.frames()? {
        let choose =
            |name: &str, planted: Rgba, usual: Rgba| if plant == name && frame >= from { planted } else { usual };
        let has = |name: &str| plant == name && frame >= from;
        let mut texels = [RED; 16];
        texels[3 * 4 + 1] = choose("texel", GREEN, RED);
        let texture = gpu.texture(
            "backdrop",
            ImageSpec::new(CANVAS_FORMAT, [4, 4], ImageUsage::SAMPLED),
            &texels,
        )?;
        let set = gpu.descriptor_set(&textured, &[texture.sampled(sampler)])?;
        let square = Rectangle::new([48, 0, 8, 8], choose("vertex", GREEN, BLUE));
        let instances = match has("ids") {
            true => gpu.device_buffer("instances", BufferUsage::VERTEX_BUFFER, &[square])?,
            false => gpu.host_buffer("instances", BufferUsage::VERTEX_BUFFER, &[square])?,
        };
        let dot = |index: u32, color| Rectangle::new([index % SIDE, 32 + index / SIDE % 32, 1, 1], color);
        let mut drawn: Vec<_> = (0..dots).map(|index| dot(index, GREEN)).collect();
        drawn[5] = dot(5, choose("constant", WHITE, GREEN));
        if has("draw") {
            drawn.insert(5, Rectangle::new([0, 20, 1, 1], WHITE));
        } else if has("order") {
            drawn[5..].rotate_left(1);
        }
        let badge = |color| Rectangle::new([32, 0, 8, 8], color);

        let mut expected = vec![
            Rectangle::whole(RED),
            Rectangle::new([16, 48, 16, 16], texels[3 * 4 + 1]),
        ];
        expected.extend(drawn.iter().map(|dot| {
            if has("blend") {
                Rectangle {
                    color: to_floats(YELLOW),
                    ..*dot
                }
            } else {
                *dot
            }
        }));
        expected.extend([square, badge(choose("shader", RED, BLUE))]);
        canvas.frame(&expected, |commands| {
            let draw = |label: &str, pipeline: &Pipeline, sets: &[vk::DescriptorSet], rectangles: &[Rectangle]| {
                commands.label(label, || {
                    commands.bind(pipeline, sets);
                    rectangles
                        .iter()
                        .for_each(|rectangle| rectangle.draw(commands, pipeline));
                });
            };
            commands.render(&canvas.pass(), || {
                draw("Backdrop", &textured, &[set], &[Rectangle::whole(WHITE)]);
                draw(
                    "Dots",
                    if has("blend") { &added } else { &canvas.pipeline },
                    &[],
                    &drawn,
                );
                commands.label("Instances", || {
                    commands.bind(&instanced, &[]);
                    commands.bind_vertices(0, &instances);
                    commands.draw(6, 1);
                });
                draw(
                    "Badge",
                    if has("shader") { &swizzled } else { &canvas.pipeline },
                    &[],
                    &[badge(BLUE)],
                );
            });
        })?;
    }
    Ok(())
}
