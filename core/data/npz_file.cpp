#include "core/data/npz_file.h"

#include "core/data/data_file.h"

#include <zip.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view npyMark = "\x93NUMPY";
constexpr std::string_view npyEnding = ".npy";
constexpr std::int64_t mostMembers = 1000;
constexpr std::size_t longestHeader = std::size_t{1} << 20;

/// One member of the archive, read from its start.
class MemberStream {
public:
    MemberStream(const NpzFile& owner, const NpyArray& array, zip_t* archive, std::uint64_t index)
        : owner_(owner), array_(array), file_(zip_fopen_index(archive, index, 0), zip_fclose) {
        if (!file_) {
            owner.refuse(array, cat("cannot be read: ", zip_strerror(archive)));
        }
    }

    std::string_view read(std::size_t count) {
        if (readUpTo(count) != count) {
            owner_.refuse(array_, "is cut short");
        }
        return block_;
    }

    /// Reading on to the end makes libzip compare the checksum.
    void requireEnd() {
        if (readUpTo(1) != 0) {
            owner_.refuse(array_, "holds more than its header says");
        }
    }

private:
    std::size_t readUpTo(std::size_t count) {
        block_.resize(count);
        const zip_int64_t got = zip_fread(file_.get(), block_.data(), count);
        if (got < 0) {
            owner_.refuse(array_, cat("is damaged: ", zip_file_strerror(file_.get())));
        }
        return got;
    }

    const NpzFile& owner_;
    const NpyArray& array_;
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
    std::string block_;
};

std::string whyNotOpened(const std::string& start, int code) {
    if (start.starts_with(npyMark)) {
        return "is one array; save the inputs and targets together, as in np.savez(file, x=x, y=y)";
    }
    if (!start.starts_with("PK")) {
        return "is not a zip archive, as np.savez writes";
    }
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause =
        code == ZIP_ER_NOZIP ? "its list of contents is missing" : zip_error_strerror(&error);
    zip_error_fini(&error);
    return "is cut short or damaged: " + cause;
}

} // namespace

NpzFile::NpzFile(fs::path path, const Watch& watch) : path_(std::move(path)), archive_(nullptr, zip_discard) {
    DataFile file(path_);
    int code = 0;
    archive_.reset(zip_open(path_.c_str(), ZIP_RDONLY, &code));
    if (!archive_) {
        std::string start(std::min(file.size(), npyMark.size()), '\0');
        file.read(start);
        refuseFile(path_, whyNotOpened(start, code));
    }
    const std::int64_t count = zip_get_num_entries(archive_.get(), 0);
    if (count > mostMembers) {
        refuseFile(path_,
                   cat("holds ", counted(count, "file"), "; expected a few arrays, each with all the rows"));
    }
    for (std::int64_t index = 0; index < count; ++index) {
        watch(0);
        addMember(index, file.size());
    }
    if (arrays_.empty()) {
        refuseFile(path_, "holds no NumPy array");
    }
}

void NpzFile::addMember(std::uint64_t index, std::size_t archiveBytes) {
    zip_stat_t entry;
    if (zip_stat_index(archive_.get(), index, 0, &entry) != 0) {
        refuseFile(path_, cat("is damaged: ", zip_strerror(archive_.get())));
    }
    const std::string_view name = entry.name;
    if (!name.ends_with(npyEnding) || name.starts_with("__MACOSX/")) {
        ++otherMembers_;
        return;
    }
    const NpyArray named{legible(std::string(name.substr(0, name.size() - npyEnding.size())))};
    if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE) {
        refuse(named, "is not compressed as np.savez_compressed does it");
    }
    MemberStream stream(*this, named, archive_.get(), index);
    const std::string start(stream.read(npyMark.size() + 2));
    const int version = static_cast<std::uint8_t>(start[npyMark.size()]);
    if (!start.starts_with(npyMark) || version < 1 || version > 3) {
        refuse(named, "is not in version 1, 2 or 3 of the .npy format");
    }
    const std::string lengthBytes(stream.read(version == 1 ? 2 : 4));
    std::size_t length = 0;
    for (std::size_t i = lengthBytes.size(); i-- > 0;) {
        length = length * 256 + static_cast<std::uint8_t>(lengthBytes[i]);
    }
    std::optional<NpyArray> array =
        length <= longestHeader ? parseNpyHeader(stream.read(length)) : std::nullopt;
    if (!array) {
        refuse(named, "has a damaged header");
    }
    array->name = named.name;
    const std::size_t headerBytes = start.size() + lengthBytes.size() + length;
    if (array->itemBytes > 0) {
        const double promised = array->size() * static_cast<double>(array->itemBytes);
        const double packed = static_cast<double>(std::min<std::size_t>(entry.comp_size, archiveBytes));
        const double held = std::min(static_cast<double>(entry.size),
                                     packed * (entry.comp_method == ZIP_CM_STORE ? 1 : bestDeflateRatio));
        if (promised + static_cast<double>(headerBytes) > held) {
            refuse(named, cat("is cut short: its header promises ", shapeWords(array->shape), " of ",
                              array->typeName()));
        }
    }
    arrays_.push_back(std::move(*array));
    members_.push_back({index, headerBytes});
}

void NpzFile::refuse(const NpyArray& array, const std::string& problem) const {
    refuseFile(path_, cat("has an array ", quote(array.name), " that ", problem));
}

void NpzFile::readItems(const NpyArray& array, const Watch& watch,
                        const std::function<void(std::string_view)>& visit) {
    // Small enough to stay in the processor's cache once they are doubles.
    constexpr std::size_t blockBytes = std::size_t{1} << 15;
    const Member& member = members_[&array - arrays_.data()];
    MemberStream stream(*this, array, archive_.get(), member.index);
    stream.read(member.headerBytes);
    const auto count = static_cast<std::size_t>(array.size());
    const std::size_t blockItems = blockBytes / array.itemBytes;
    for (std::size_t done = 0; done < count; done += blockItems) {
        watch(static_cast<double>(done) / array.size());
        visit(stream.read(std::min(blockItems, count - done) * array.itemBytes));
    }
    stream.requireEnd();
}

void NpzFile::readNumbers(const NpyArray& array, const Watch& watch,
                          const std::function<void(std::span<const double>)>& visit) {
    const std::int64_t rowSize = static_cast<std::int64_t>(array.size()) / array.rows();
    std::vector<double> numbers;
    std::int64_t index = 0;
    // Sums of the distances from the first number, which lose less to rounding.
    double first = 0;
    double sum = 0;
    double squares = 0;
    readItems(array, watch, [&](std::string_view items) {
        decodeNumbers(array, items, numbers);
        first = index == 0 ? numbers[0] : first;
        const auto unfit = std::ranges::find_if_not(
            numbers, [](double number) { return std::abs(number) <= std::numeric_limits<float>::max(); });
        index += unfit - numbers.begin();
        if (unfit != numbers.end()) {
            refuse(array, cat("holds ", *unfit, " in row ",
                              array.isFortranOrder ? index % array.rows() : index / rowSize,
                              ", counting from 0; expected finite numbers that fit float32"));
        }
        sum += std::transform_reduce(numbers.begin(), numbers.end(), 0.0, std::plus(),
                                     [first](double number) { return number - first; });
        squares +=
            std::transform_reduce(numbers.begin(), numbers.end(), 0.0, std::plus(),
                                  [first](double number) { return (number - first) * (number - first); });
        visit(numbers);
    });
    const double shift = sum / array.size();
    members_[&array - arrays_.data()].moments = {
        first + shift, std::sqrt(std::max(squares / array.size() - shift * shift, 0.0))};
}

std::vector<NpzFile::Axis> NpzFile::axesOf(const NpyArray& array, const Shape& steps) {
    std::vector<Axis> axes{{.size = array.rows(), .rowStep = 1}};
    for (std::size_t i = 0; i < steps.size(); ++i) {
        axes.push_back({.size = array.shape[i + 1], .placeStep = steps[i]});
    }
    if (!array.isFortranOrder) {
        std::ranges::reverse(axes);
    }
    return axes;
}

Shape stepsOfRow(const Shape& row) {
    Shape steps(row.size(), 1);
    for (std::size_t i = row.size(); i-- > 1;) {
        steps[i - 1] = steps[i] * row[i];
    }
    return steps;
}

} // namespace lrlab
