#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/data/image_file.h"

#include <png.h>

#include <algorithm>
#include <array>

namespace lrlab {
namespace {

/// Drops the last channel, which is alpha.
void layOnWhite(DecodedImage& image) {
    const std::size_t colours = --image.shape[0];
    std::size_t kept = 0;
    for (std::size_t at = 0; at < image.pixels.size(); at += colours + 1) {
        const int alpha = image.pixels[at + colours];
        for (std::size_t c = 0; c < colours; ++c) {
            image.pixels[kept++] =
                static_cast<std::uint8_t>(255 - ((255 - image.pixels[at + c]) * alpha + 127) / 255);
        }
    }
    image.pixels.resize(kept);
}

class PngDecoder final : public ImageDecoder {
public:
    explicit PngDecoder(std::FILE* file)
        : file_(file),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {})),
          info_(png_create_info_struct(png_)) {
        if (!info_) {
            png_destroy_read_struct(&png_, nullptr, nullptr);
            throw std::bad_alloc();
        }
    }
    ~PngDecoder() override { png_destroy_read_struct(&png_, &info_, nullptr); }

    ImageHeader readHeader() override {
        guarded([&] {
            png_init_io(png_, file_);
            // Passes over text and colour profiles, which may be compressed and of any size.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_read_info(png_, info_);
        });
        const int type = png_get_color_type(png_, info_);
        ImageHeader header{.height = png_get_image_height(png_, info_),
                           .width = png_get_image_width(png_, info_),
                           .isColour = (type & PNG_COLOR_MASK_COLOR) != 0,
                           .hasAlpha = (type & PNG_COLOR_MASK_ALPHA) != 0 ||
                                       png_get_valid(png_, info_, PNG_INFO_tRNS) != 0,
                           .has16Bits = png_get_bit_depth(png_, info_) == 16};
        header.leastFileBytes =
            static_cast<double>(header.height * png_get_rowbytes(png_, info_)) / bestDeflateRatio;
        if (type == PNG_COLOR_TYPE_PALETTE) {
            png_colorp palette = nullptr;
            int count = 0;
            png_get_PLTE(png_, info_, &palette, &count);
            header.isColour = std::any_of(palette, palette + count, [](const png_color& entry) {
                return entry.red != entry.green || entry.red != entry.blue;
            });
        }
        return header;
    }

    DecodedImage decode(std::int64_t /*leastSide*/, const Watch& watch) override {
        std::int64_t passes = 0;
        guarded([&] {
            png_set_expand(png_);
            png_set_scale_16(png_);
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        const std::int64_t height = png_get_image_height(png_, info_);
        const std::size_t lineBytes = png_get_rowbytes(png_, info_);
        DecodedImage image{{png_get_channels(png_, info_), height, png_get_image_width(png_, info_)},
                           std::vector<std::uint8_t>(height * lineBytes)};
        for (std::int64_t line = 0; line < passes * height; ++line) {
            if (line * lineBytes % watchedBytes < lineBytes) {
                watch(static_cast<double>(line) / static_cast<double>(passes * height));
            }
            guarded([&] { png_read_row(png_, &image.pixels[line % height * lineBytes], nullptr); });
        }
        guarded([&] { png_read_end(png_, nullptr); });
        if (image.shape[0] % 2 == 0) {
            layOnWhite(image);
        }
        return image;
    }

private:
    [[noreturn]] static void fail(png_structp png, const char* message) {
        auto& kept = static_cast<PngDecoder*>(png_get_error_ptr(png))->message_;
        std::snprintf(kept.data(), kept.size(), "%s", message);
        png_longjmp(png, 1);
    }

    /// libpng fails by jumping out of `calls`, which must therefore own nothing.
    template <class Calls> void guarded(const Calls& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            throw InputError("", std::feof(file_) ? "is cut short" : cat("is damaged: ", message_.data()));
        }
        calls();
    }

    std::array<char, 200> message_{};
    std::FILE* file_;
    png_structp png_;
    png_infop info_;
};

} // namespace

std::unique_ptr<ImageDecoder> pngDecoder(std::FILE* file) { return std::make_unique<PngDecoder>(file); }

} // namespace lrlab
