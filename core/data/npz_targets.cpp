#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/data/npz_roles.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lrlab {
namespace {

std::int64_t rowsIn(const ArrayParts& parts) {
    return parts[0]->rows() + (parts.size() > 1 ? parts[1]->rows() : 0);
}

template <class Visit>
void forEachTarget(NpzFile& file, const ArrayParts& parts, const Watch& watch, const Visit& visit) {
    forEachPart(parts, watch, [&](const NpyArray& array, std::int64_t first, const Watch& step) {
        file.forEachNumber(
            array, stepsOfRow(array.rowShape()), step,
            [&](std::int64_t row, std::int64_t place, double number) { visit(first + row, place, number); });
    });
}

void readNames(NpzFile& file, const ArrayParts& parts, StoredRows& rows, const Watch& watch) {
    // Each name has a number by its first row, and then another by its order.
    std::map<std::string, std::int64_t> numbers;
    rows.labels.reserve(rowsIn(parts));
    forEachPart(parts, watch, [&](const NpyArray& array, std::int64_t, const Watch& step) {
        std::map<std::string, std::int64_t, std::less<>> ofItems;
        file.readItems(array, step, [&](std::string_view items) {
            for (; !items.empty(); items.remove_prefix(array.itemBytes)) {
                const std::string_view item = items.substr(0, array.itemBytes);
                auto known = ofItems.find(item);
                if (known == ofItems.end()) {
                    const auto named = numbers.try_emplace(decodeTextItem(array, item), numbers.size()).first;
                    known = ofItems.emplace(item, named->second).first;
                }
                if (std::ssize(ofItems) > mostClasses) {
                    file.refuse(array, cat("has more than ", grouped(mostClasses), " classes"));
                }
                rows.labels.push_back(known->second);
            }
        });
    });
    std::vector<std::int64_t> inOrder(numbers.size());
    for (const auto& [name, number] : numbers) {
        inOrder[number] = std::ssize(rows.classNames);
        rows.classNames.push_back(name);
    }
    std::ranges::transform(rows.labels, rows.labels.begin(),
                           [&](std::int64_t number) { return inOrder[number]; });
}

/// Whole numbers that are few, are called labels, or count up from 0 or 1 with several rows to each.
bool looksLikeClasses(const NpyArray& array, const std::vector<double>& targets, Strings& notices) {
    std::set<double> distinct;
    for (const double target : targets) {
        if (target != std::floor(target) || std::ssize(distinct) > mostClasses) {
            return false;
        }
        distinct.insert(target);
    }
    const double low = *distinct.begin();
    const bool countsUp =
        (low == 0 || low == 1) && *distinct.rbegin() - low < static_cast<double>(distinct.size());
    const bool isPlain =
        distinct.size() <= fewClasses || lowerName(array.name).find("label") != std::string::npos;
    const bool areClasses = isPlain || (countsUp && 2 * distinct.size() <= targets.size());
    if (!isPlain || array.kind == 'f') {
        notices.push_back(cat("took the ", counted(std::ssize(distinct), "different whole number"), " in ",
                              quote(array.name), areClasses ? " for classes" : " for amounts",
                              "; if they are not, set predict to ", areClasses ? "numbers" : "classes"));
    }
    return areClasses;
}

void readColumn(const std::string& predict, NpzFile& file, const ArrayParts& parts, StoredRows& rows,
                const Watch& watch) {
    std::vector<double> targets(rowsIn(parts));
    // Adding 0 turns -0 into 0.
    forEachTarget(file, parts, watch,
                  [&](std::int64_t row, std::int64_t, double number) { targets[row] = number + 0.0; });
    const bool areClasses =
        predict == "auto" ? looksLikeClasses(*parts[0], targets, rows.notices) : predict == "classes";
    if (!areClasses) {
        rows.valuesPerRow = 1;
        rows.values.assign(targets.begin(), targets.end());
        return;
    }
    if (std::ranges::any_of(targets, [](double label) { return std::abs(label) > limits::wholeNumber; })) {
        file.refuse(*parts[0], "has labels too large to tell apart; number the classes from 0");
    }
    numberClasses(targets, rows);
}

/// Gives the labels if each row is a single 1 among 0s, and else returns the first row that is not.
std::optional<std::int64_t> readOneHot(NpzFile& file, const ArrayParts& parts, std::int64_t width,
                                       StoredRows& rows, const Watch& watch) {
    constexpr std::int64_t unset = -1;
    constexpr std::int64_t spoilt = -2;
    std::vector<std::int64_t> labels(rowsIn(parts), unset);
    forEachTarget(file, parts, watch, [&](std::int64_t row, std::int64_t place, double number) {
        if (number != 0) {
            labels[row] = number == 1 && labels[row] == unset ? place : spoilt;
        }
    });
    if (const auto odd = std::ranges::find_if(labels, [](std::int64_t label) { return label < 0; });
        odd != labels.end()) {
        return odd - labels.begin();
    }
    rows.labels = std::move(labels);
    for (std::int64_t place = 0; place < std::min(width, mostClasses + 1); ++place) {
        rows.classNames.push_back(cat(place));
    }
    rows.format.emplace_back("one-hot targets");
    return std::nullopt;
}

} // namespace

void readTargets(const Spec& data, NpzFile& file, const ArrayParts& targets, StoredRows& rows,
                 const Watch& watch) {
    const std::string& predict = data.text("predict");
    const NpyArray& first = *targets[0];
    const std::int64_t width = static_cast<std::int64_t>(first.size()) / first.rows();
    if (first.isText()) {
        if (width > 1) {
            file.refuse(first, cat("has ", grouped(width), " texts a row; expected one label"));
        }
        if (predict == "numbers") {
            throw InputError("predict",
                             cat(quote(first.name), " holds text, which cannot be predicted as numbers"));
        }
        readNames(file, targets, rows, watch);
        return;
    }
    if (width == 1) {
        readColumn(predict, file, targets, rows, watch);
        return;
    }
    if (predict != "numbers") {
        const std::optional<std::int64_t> odd = readOneHot(file, targets, width, rows, stepOf(watch, 0, 0.5));
        if (!odd) {
            return;
        }
        if (predict == "classes") {
            const bool trains = *odd < first.rows();
            throw InputError("predict",
                             cat("row ", trains ? *odd : *odd - first.rows(), " of ",
                                 quote(targets[trains ? 0 : 1]->name),
                                 ", counting from 0, is not a single 1 among 0s, so it has no class"));
        }
    }
    requireRoomForRows(static_cast<double>(rowsIn(targets)), 2 * sizeof(float) * static_cast<double>(width));
    rows.valuesPerRow = width;
    rows.values.resize(rowsIn(targets) * width);
    forEachTarget(file, targets, stepOf(watch, 0.5, 1),
                  [&](std::int64_t row, std::int64_t place, double number) {
                      rows.values[row * width + place] = static_cast<float>(number);
                  });
}

} // namespace lrlab
