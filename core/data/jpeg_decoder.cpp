#include "core/base/input_error.h"
#include "core/data/image_file.h"

// jerror.h needs what jpeglib.h defines.
#include <jpeglib.h>

#include <jerror.h>

#include <array>
#include <csetjmp>
#include <exception>

namespace lrlab {
namespace {

/// Real files have about ten. Each costs a pass over the image, however few bytes it takes.
constexpr int mostScans = 200;

/// The tag of that name in the first directory of an EXIF segment; 1, for upright, where there is none.
int orientationIn(std::string_view segment) {
    constexpr std::string_view mark("Exif\0\0", 6);
    constexpr std::size_t orientationTag = 0x112;
    constexpr std::size_t entryBytes = 12;
    if (!segment.starts_with(mark)) {
        return 1;
    }
    const std::string_view tiff = segment.substr(mark.size());
    const auto number = [&](std::size_t at, std::size_t bytes) {
        std::size_t value = 0;
        for (std::size_t i = 0; i < bytes && at + bytes <= tiff.size(); ++i) {
            value = value * 256 + static_cast<std::uint8_t>(tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)]);
        }
        return value;
    };
    const std::size_t directory = number(4, 4);
    for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
        const std::size_t at = directory + 2 + entry * entryBytes;
        if (const std::size_t value = number(at + 8, 2); number(at, 2) == orientationTag && value - 1 < 8) {
            return static_cast<int>(value);
        }
    }
    return 1;
}

/// The inks are stored inverted, as Photoshop began and other programs followed.
void inksToLight(DecodedImage& image) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < image.pixels.size(); at += 4) {
        const int lightness = image.pixels[at + 3];
        for (std::size_t c = 0; c < 3; ++c) {
            image.pixels[kept++] = static_cast<std::uint8_t>((image.pixels[at + c] * lightness + 127) / 255);
        }
    }
    image.pixels.resize(kept);
    image.shape[0] = 3;
}

class JpegDecoder final : public ImageDecoder {
public:
    explicit JpegDecoder(std::FILE* file) : file_(file) {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = fail;
        errors_.emit_message = failIfPixelsAreLost;
        progress_.progress_monitor = report;
    }
    ~JpegDecoder() override { jpeg_destroy_decompress(&jpeg_); }

    ImageHeader readHeader() override {
        guarded([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_stdio_src(&jpeg_, file_);
            jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xFFFF);
            jpeg_read_header(&jpeg_, TRUE);
        });
        if (jpeg_.out_color_space == JCS_UNKNOWN) {
            throw InputError("", cat("has ", jpeg_.num_components, " channels; expected 1, 3 or 4"));
        }
        ImageHeader header{.isJpeg = true,
                           .height = jpeg_.image_height,
                           .width = jpeg_.image_width,
                           .isColour = jpeg_.num_components > 1};
        // Huffman coding spends at least a bit on each block of 8 by 8.
        header.leastFileBytes =
            jpeg_.arith_code ? 0 : static_cast<double>(header.height * header.width) / 512;
        for (auto* marker = jpeg_.marker_list; marker && header.orientation == 1; marker = marker->next) {
            header.orientation = orientationIn({reinterpret_cast<char*>(marker->data), marker->data_length});
        }
        return header;
    }

    DecodedImage decode(std::int64_t leastSide, const Watch& watch) override {
        watch_ = &watch;
        jpeg_.progress = &progress_;
        while (jpeg_.scale_denom < 8 &&
               std::min(jpeg_.image_height, jpeg_.image_width) / jpeg_.scale_denom / 2 >= leastSide) {
            jpeg_.scale_denom *= 2;
        }
        guarded([&] { jpeg_start_decompress(&jpeg_); });
        const std::size_t lineBytes = std::size_t{jpeg_.output_width} * jpeg_.output_components;
        DecodedImage image{{jpeg_.output_components, jpeg_.output_height, jpeg_.output_width},
                           std::vector<std::uint8_t>(jpeg_.output_height * lineBytes)};
        guarded([&] {
            while (jpeg_.output_scanline < jpeg_.output_height) {
                JSAMPROW line = &image.pixels[jpeg_.output_scanline * lineBytes];
                jpeg_read_scanlines(&jpeg_, &line, 1);
            }
        });
        if (image.shape[0] == 4) {
            inksToLight(image);
        }
        return image;
    }

private:
    static JpegDecoder& ownerOf(j_common_ptr jpeg) { return *static_cast<JpegDecoder*>(jpeg->client_data); }

    [[noreturn]] static void fail(j_common_ptr jpeg) { std::longjmp(ownerOf(jpeg).failed_, 1); }

    /// libjpeg only warns of these, and paints the rest grey.
    static void failIfPixelsAreLost(j_common_ptr jpeg, int /*level*/) {
        for (const int code :
             {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_ARITH_BAD_CODE, JWRN_MUST_RESYNC}) {
            if (jpeg->err->msg_code == code) {
                fail(jpeg);
            }
        }
    }

    /// An exception may not pass through libjpeg, so it is kept and thrown again outside.
    static void report(j_common_ptr jpeg) {
        JpegDecoder& self = ownerOf(jpeg);
        try {
            if (self.jpeg_.input_scan_number > mostScans) {
                throw InputError("", cat("has more than ", mostScans, " progressive scans"));
            }
            (*self.watch_)(static_cast<double>(self.jpeg_.output_scanline) / self.jpeg_.output_height);
        } catch (...) {
            self.thrown_ = std::current_exception();
        }
        if (self.thrown_) {
            fail(jpeg);
        }
    }

    /// libjpeg fails by jumping out of `calls`, which must therefore own nothing.
    template <class Calls> void guarded(const Calls& calls) {
        if (setjmp(failed_) != 0) {
            throwFailure();
        }
        calls();
    }

    [[noreturn]] void throwFailure() {
        if (thrown_) {
            std::rethrow_exception(thrown_);
        }
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
        throw InputError("", errors_.msg_code == JWRN_JPEG_EOF ? "is cut short"
                                                               : cat("is damaged: ", message.data()));
    }

    std::FILE* file_;
    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf failed_{};
    const Watch* watch_ = nullptr;
    std::exception_ptr thrown_;
};

} // namespace

std::unique_ptr<ImageDecoder> jpegDecoder(std::FILE* file) { return std::make_unique<JpegDecoder>(file); }

} // namespace lrlab
