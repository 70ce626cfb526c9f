#include "color/foreign.h"

#include "color/spaces.h"
#include "core/common.h"

/* From XYZ relative to the D50 white, through Bradford adaptation. */
static const double linear_from_xyz[3][3] = {
    {3.0222336522944810, -1.6173859980180436, -0.4048476542764371},
    {-0.9438482461515548, 1.9162543773959884, 0.0275938687555664},
    {0.0693862739394210, -0.2289767598151820, 1.1595904858757611}};
static const double linear_from_p3[3][3] = {
    {1.2249401762805603, -0.2249401762805600, 0},
    {-0.0420569547096882, 1.0420569547096883, 0},
    {-0.0196375545903344, -0.0786360455506318, 1.0982736001409663}};

/* The values that `matrix` turns into the colour's linear light, by Cramer's rule. */
static void solve(double values[3], const double matrix[3][3], tex_color color) {
    color = tex_color_convert(color, TEX_SPACE_LINEAR);
    for (int column = 0; column < 3; column++) {
        const int left = (column + 1) % 3;
        const int right = (column + 2) % 3;
        double sum = 0;
        double determinant = 0;
        for (int row = 0; row < 3; row++) {
            const double *upper = matrix[(row + 1) % 3];
            const double *lower = matrix[(row + 2) % 3];
            const double cofactor = upper[left] * lower[right] - upper[right] * lower[left];
            sum += cofactor * color.components[row];
            determinant += cofactor * matrix[row][column];
        }
        values[column] = sum / determinant;
    }
}

static tex_color color_from_lab(const double lab[3]) {
    const double y = (lab[0] + 16) / 116;
    double xyz[3] = {y + lab[1] / 500, y, y - lab[2] / 200};
    for (int i = 0; i < 3; i++)
        xyz[i] = xyz[i] > 6.0 / 29 ? xyz[i] * xyz[i] * xyz[i] : (116 * xyz[i] - 16) * 27 / 24389;
    tex_color color = {.space = TEX_SPACE_LINEAR, .alpha = 1};
    tex_transform(color.components, linear_from_xyz, xyz);
    return color;
}

static void lab_from_color(double lab[3], tex_color color) {
    double xyz[3];
    solve(xyz, linear_from_xyz, color);
    for (int i = 0; i < 3; i++)
        xyz[i] = xyz[i] > 216.0 / 24389 ? cbrt(xyz[i]) : (xyz[i] * 24389 / 27 + 16) / 116;
    lab[0] = 116 * xyz[1] - 16;
    lab[1] = 500 * (xyz[0] - xyz[1]);
    lab[2] = 200 * (xyz[1] - xyz[2]);
}

static tex_color color_from_lch(const double lch[3]) {
    double values[3] = {lch[0], lch[1], lch[2]};
    tex_lab_from_lch(values);
    return color_from_lab(values);
}

static void lch_from_color(double lch[3], tex_color color) {
    lab_from_color(lch, color);
    tex_lch_from_lab(lch);
}

static tex_color color_from_hwb(const double hwb[3]) {
    const double sum = fmax(hwb[1] + hwb[2], 1);
    const double value = 1 - hwb[2] / sum;
    const double saturation = value > 0 ? fmax(1 - hwb[1] / sum / value, 0) : 0;
    return (tex_color){
        .space = TEX_SPACE_HSV, .components = {hwb[0], saturation, value}, .alpha = 1};
}

static void hwb_from_color(double hwb[3], tex_color color) {
    color = tex_color_convert(color, TEX_SPACE_HSV);
    hwb[0] = color.components[0];
    hwb[1] = (1 - color.components[1]) * color.components[2];
    hwb[2] = 1 - color.components[2];
}

static tex_color color_from_p3(const double rgb[3]) {
    tex_color color = tex_color_convert(tex_rgb(rgb[0], rgb[1], rgb[2]), TEX_SPACE_LINEAR);
    tex_transform(color.components, linear_from_p3, color.components);
    return color;
}

static void p3_from_color(double rgb[3], tex_color color) {
    solve(rgb, linear_from_p3, color);
    for (int i = 0; i < 3; i++)
        rgb[i] = tex_srgb_from_linear(rgb[i]);
}

const tex_foreign_space tex_cielab = {"lab", TEX_SPACE_OKLAB, 0, color_from_lab, lab_from_color};
const tex_foreign_space tex_cielch = {"lch", TEX_SPACE_OKLCH, 0, color_from_lch, lch_from_color};
const tex_foreign_space tex_hwb = {"hwb", TEX_SPACE_HSV, 1 << 1 | 1 << 2, color_from_hwb,
                                   hwb_from_color};
const tex_foreign_space tex_display_p3 = {"display-p3", TEX_SPACE_SRGB, 0, color_from_p3,
                                          p3_from_color};
