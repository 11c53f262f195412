// Five copies of a primitive. The first and the third are alike in every way, and the second differs only in colour.
// The fourth lies behind them, and the fifth beyond the far plane.

const int COPIES = 5;
const vec4 COLORS[COPIES] = vec4[](vec4(10, 0, 0, 0), vec4(0, 20, 0, 0), vec4(10, 0, 0, 0), vec4(0, 0, 40, 0), vec4(80));
const float DEPTHS[COPIES] = float[](0.5, 0.5, 0.5, 0.75, 1.5);
const vec2 CORNERS[3] = vec2[](vec2(-1, -1), vec2(-1, 3), vec2(3, -1));
