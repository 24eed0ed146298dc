// A folder of PNG or JPEG files for each class.
#include "core/base/input_error.h"
#include "core/data/class_folders.h"
#include "core/data/data_file.h"
#include "core/data/image_file.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"

#include <algorithm>

namespace lrlab {
namespace images_source {

namespace fs = std::filesystem;

/// Images that are all alike keep their size up to this.
constexpr std::int64_t longestOwnSide = 128;
constexpr std::int64_t smallSide = 32;
constexpr std::int64_t usualSide = 64;

std::int64_t countOf(const std::vector<ImageHeader>& headers,
                     const std::function<bool(const ImageHeader&)>& is) {
    return std::ranges::count_if(headers, is);
}

Shape inputOf(const Spec& spec, const std::vector<ImageHeader>& headers) {
    const std::string& colour = spec.text("colour");
    const bool isColour =
        colour == "auto" ? countOf(headers, &ImageHeader::isColour) > 0 : colour == "colour";
    const std::int64_t channels = isColour ? 3 : 1;
    if (spec.find("size")) {
        return {channels, spec.whole("size"), spec.whole("size")};
    }
    const Shape own = headers[0].upright();
    if (std::ranges::max(own) <= longestOwnSide &&
        countOf(headers, [&](const ImageHeader& one) { return one.upright() != own; }) == 0) {
        return {channels, own[0], own[1]};
    }
    const std::int64_t small =
        countOf(headers, [](const ImageHeader& one) { return std::min(one.height, one.width) < usualSide; });
    const std::int64_t side = 2 * small > std::ssize(headers) ? smallSide : usualSide;
    return {channels, side, side};
}

void describe(const std::vector<ImageHeader>& headers, StoredRows& rows) {
    const std::int64_t jpegs = countOf(headers, &ImageHeader::isJpeg);
    const Shape sides{rows.input[1], rows.input[2]};
    const bool isColour = rows.input[0] == 3;
    rows.format = {jpegs == 0 ? "PNG" : (jpegs == std::ssize(headers) ? "JPEG" : "PNG and JPEG"),
                   cat(shapeWords(sides), isColour ? " in colour" : " in grey")};
    const auto note = [&](const std::function<bool(const ImageHeader&)>& is, const char* done,
                          const std::string& how) {
        if (const std::int64_t count = countOf(headers, is); count > 0) {
            rows.notices.push_back(cat(done, " ", counted(count, "image"), " ", how));
        }
    };
    note([&](const ImageHeader& one) { return one.upright() != sides; }, "scaled",
         cat("to ", shapeWords(sides), ", keeping the middle of any that is not square"));
    note([&](const ImageHeader& one) { return one.isColour != isColour; }, "converted",
         isColour ? "from grey to colour" : "from colour to grey");
    note([](const ImageHeader& one) { return one.orientation != 1; }, "turned",
         "upright, as the EXIF tag asks");
    note(&ImageHeader::hasAlpha, "laid", "with transparency on white");
    note(&ImageHeader::has16Bits, "rounded", "from 16 bits to 8");
}

/// Decodes every image. Past a few bad ones, something else is wrong than a download that broke off.
Strings findUnreadable(const Spec& spec, const Watch& watch) {
    StoredRows unused;
    const Strings files = listClassFolders(spec.text("path"), {}, unused, watch);
    const std::size_t mostLeftOut =
        spec.flag("skip_corrupt") ? std::max<std::size_t>(3, files.size() / 20) : 0;
    const auto share = [&](std::size_t row) {
        return static_cast<double>(row) / static_cast<double>(files.size());
    };
    Strings unreadable;
    std::string firstFault;
    for (std::size_t row = 0; row < files.size(); ++row) {
        watch(share(row));
        try {
            std::uint8_t pixel = 0;
            ImageFile(files[row]).read({1, 1, 1}, &pixel, stepOf(watch, share(row), share(row + 1)));
        } catch (const InputError& error) {
            unreadable.push_back(files[row]);
            firstFault = firstFault.empty() ? error.problem() : firstFault;
            if (unreadable.size() > mostLeftOut || 2 * unreadable.size() >= files.size()) {
                throw InputError("path", unreadable.size() == 1
                                             ? firstFault
                                             : cat(firstFault, "; at least ", unreadable.size(), " of the ",
                                                   grouped(std::ssize(files)),
                                                   " images cannot be read, which is too many to leave out"));
            }
        }
    }
    return unreadable;
}

StoredRows open(const Strings& unreadable, const Spec& spec, const Watch& watch) {
    StoredRows rows{.unreadable = unreadable};
    Strings files = rows.files = listClassFolders(spec.text("path"), unreadable, rows, watch);
    if (!unreadable.empty()) {
        Strings names;
        for (const fs::path file : unreadable) {
            names.push_back(legible(file.lexically_relative(spec.text("path"))));
        }
        rows.notices.push_back(
            cat("left out ", counted(std::ssize(names), "image"), " that cannot be read: ", listed(names)));
    }
    std::vector<ImageHeader> headers;
    headers.reserve(files.size());
    for (const std::string& file : files) {
        watch(static_cast<double>(headers.size()) / static_cast<double>(files.size()));
        headers.push_back(ImageFile(file).header());
    }
    rows.input = inputOf(spec, headers);
    describe(headers, rows);
    rows.readInputs = [files = std::move(files), input = rows.input](Places places, const Watch& reading) {
        const auto share = [&](std::size_t row) {
            return static_cast<double>(row) / static_cast<double>(files.size());
        };
        for (std::size_t row = 0; row < files.size(); ++row) {
            if (places[row]) {
                ImageFile(files[row]).read(input, places[row], stepOf(reading, share(row), share(row + 1)));
            }
        }
    };
    return rows;
}

Inspection inspect(const Spec& spec, const Watch& watch) {
    constexpr double decoding = 0.9;
    const Strings unreadable = findUnreadable(spec, stepOf(watch, 0, decoding));
    return inspectRows(spec, stepOf(watch, decoding, 1), std::bind_front(open, unreadable));
}

LoadedData load(const Spec& spec, const Watch& watch) {
    return loadAsInspected(spec, watch, [&](const Inspection& found, const Watch& rest) {
        return loadRows(spec, rest, std::bind_front(open, found.unreadable));
    });
}

bool recognises(const fs::path& path) {
    // As deep as train/cats/images/1.jpg, and not for long.
    constexpr int deepest = 3;
    int looksLeft = 2000;
    std::error_code unreadable;
    constexpr auto options =
        fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
    for (fs::recursive_directory_iterator entry(path, options, unreadable), end;
         entry != end && looksLeft-- > 0; entry.increment(unreadable)) {
        const bool isHidden = entry->path().filename().string().starts_with('.');
        if (!isHidden && isNamedAsImage(*entry)) {
            return true;
        }
        if (isHidden || entry.depth() == deepest) {
            entry.disable_recursion_pending();
        }
    }
    return false;
}

} // namespace images_source

const DataSource& imagesSource() {
    using namespace images_source;
    static const DataSource source{
        {.name = "images",
         .label = "Folders of images",
         .help = "A folder of PNG or JPEG files for each class.",
         .fields = ownDataFields(
             "The folder that holds the classes' folders, or train and val.",
             {{.name = "size",
               .label = "Size",
               .help = "Each image's middle square is scaled to this many pixels a side.",
               .type = FieldType::Whole,
               .bounds = Bounds::between(1, 1024),
               .placeholder = "automatic"},
              {.name = "colour",
               .label = "Colour",
               .help = "One channel or three; auto takes three if any image is in colour.",
               .type = FieldType::Choice,
               .fallback = std::string("auto"),
               .choices = {"auto", "grey", "colour"}},
              {.name = "skip_corrupt",
               .label = "Skip corrupt",
               .help = "Leaves out a few images that cannot be read, which are otherwise refused.",
               .type = FieldType::Flag,
               .fallback = true,
               .advanced = true}})},
        describeByInspecting,
        load,
        inspect,
        recognises,
        nullptr,
        isNamedAsImage};
    return source;
}

} // namespace lrlab
