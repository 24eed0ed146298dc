#include "core/data/npy_array.h"

#include "core/data/data_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace lrlab {
namespace {

constexpr std::size_t mostDimensions = 64;
constexpr std::int64_t longestText = 4096;

/// The header from the key's value on. NumPy sorts the keys, so the last match is not a record's field.
std::string_view valueOf(std::string_view header, std::string_view key) {
    const std::size_t at = header.rfind(key);
    const std::size_t colon = header.find(':', at);
    return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

std::optional<std::int64_t> sizeIn(std::string_view digits) {
    // Python 2 wrote an L after long numbers.
    digits.remove_suffix(digits.ends_with('L') ? 1 : 0);
    std::int64_t size = 0;
    const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), size);
    return fault == std::errc() && end == digits.end() && size >= 0 ? std::optional(size) : std::nullopt;
}

/// From such as `<f4`, without its quotes.
void readType(std::string_view type, NpyArray& array) {
    if (type.size() < 2) {
        return;
    }
    const char kind = type[1];
    const std::int64_t size = sizeIn(type.substr(2)).value_or(0);
    const bool isWord = size == 2 || size == 4 || size == 8;
    if (kind == 'O' || (kind == 'b' && size == 1) ||
        ((kind == 'i' || kind == 'u') && (size == 1 || isWord)) || (kind == 'f' && isWord) ||
        ((kind == 'S' || kind == 'U') && size > 0 && size <= longestText)) {
        array.kind = kind;
        array.itemBytes = kind == 'O' ? 0 : size * (kind == 'U' ? 4 : 1);
        array.isBigEndian = type[0] == '>';
    }
}

template <class Item> Item itemAt(const NpyArray& array, const char* place) {
    std::array<char, sizeof(Item)> bytes;
    std::memcpy(bytes.data(), place, bytes.size());
    if (array.isBigEndian != (std::endian::native == std::endian::big)) {
        std::ranges::reverse(bytes);
    }
    return std::bit_cast<Item>(bytes);
}

/// IEEE 754's binary16, for which C++20 has no type.
struct Half {
    std::uint16_t bits;

    explicit operator double() const {
        const int exponent = bits / 1024 % 32;
        const int fraction = bits % 1024;
        const double finite =
            exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        const double size = exponent < 31 ? finite : (fraction == 0 ? HUGE_VAL : std::nan(""));
        return bits >= 0x8000 ? -size : size;
    }
};

/// Decodes as whichever of the types has the array's size.
template <class... Items>
void decodeAsOneOf(const NpyArray& array, std::string_view items, std::vector<double>& numbers) {
    const auto decodeAs = [&]<class Item>(Item) {
        for (std::size_t i = 0; sizeof(Item) == array.itemBytes && i < numbers.size(); ++i) {
            numbers[i] = static_cast<double>(itemAt<Item>(array, &items[i * sizeof(Item)]));
        }
    };
    (decodeAs(Items()), ...);
}

} // namespace

std::string NpyArray::typeName() const {
    switch (kind) {
    case 'b': return "bool";
    case 'i': return cat("int", 8 * itemBytes);
    case 'u': return cat("uint", 8 * itemBytes);
    case 'f': return cat("float", 8 * itemBytes);
    case 'O': return "pickled objects";
    default: return isText() ? "text" : "another type";
    }
}

double NpyArray::size() const {
    double size = std::ranges::count(shape, 0) > 0 ? 0 : 1;
    for (const std::int64_t side : shape) {
        size *= static_cast<double>(side);
    }
    return size;
}

std::optional<NpyArray> parseNpyHeader(std::string_view header) {
    const std::string_view type = valueOf(header, "descr");
    const std::string_view order = valueOf(header, "fortran_order");
    const std::string_view sides = valueOf(header, "shape");
    const std::size_t end = sides.find(')');
    if (type.empty() || (!order.starts_with("True") && !order.starts_with("False")) ||
        !sides.starts_with('(') || end == std::string_view::npos) {
        return std::nullopt;
    }
    NpyArray array{.isFortranOrder = order.starts_with("True")};
    if (type[0] == '\'' || type[0] == '"') {
        readType(type.substr(1, type.find(type[0], 1) - 1), array);
    }
    for (const std::string& side : split(sides.substr(1, end - 1), ",")) {
        const std::optional<std::int64_t> size = sizeIn(side);
        if (!size || array.shape.size() == mostDimensions) {
            return std::nullopt;
        }
        array.shape.push_back(*size);
    }
    return array;
}

void decodeNumbers(const NpyArray& array, std::string_view items, std::vector<double>& numbers) {
    numbers.resize(items.size() / array.itemBytes);
    if (array.kind == 'f') {
        decodeAsOneOf<Half, float, double>(array, items, numbers);
    } else if (array.kind == 'i') {
        decodeAsOneOf<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(array, items, numbers);
    } else {
        decodeAsOneOf<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(array, items, numbers);
    }
}

std::string decodeTextItem(const NpyArray& array, std::string_view item) {
    std::string text(item);
    if (array.kind == 'U') {
        std::u32string points;
        for (std::size_t at = 0; at < item.size(); at += sizeof(char32_t)) {
            const auto point = itemAt<char32_t>(array, &item[at]);
            points += point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF) ? U'\uFFFD' : point;
        }
        // The standard library's one conversion between encodings that is not deprecated.
        text = std::filesystem::path(points).string();
    }
    text.erase(text.find_last_not_of('\0') + 1);
    return legible(text);
}

} // namespace lrlab
