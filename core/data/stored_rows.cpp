#include "core/data/stored_rows.h"

#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/data/picture.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace lrlab {
namespace {

/// Of the work, what reading the targets is taken to be.
constexpr double openingShare = 0.2;
constexpr std::size_t mostSamples = 16;
constexpr double longestSampleSide = 96;

std::int64_t rowCount(const StoredRows& rows) {
    return rows.classNames.empty() ? std::ssize(rows.values) / rows.valuesPerRow : std::ssize(rows.labels);
}

std::int64_t inputSize(const StoredRows& rows) {
    return std::reduce(rows.input.begin(), rows.input.end(), std::int64_t{1}, std::multiplies());
}

std::int64_t inputBytes(const StoredRows& rows) { return inputSize(rows) * (rows.ofFloats ? 4 : 1); }

StoredRows openAndSplit(const Spec& data, const Watch& watch, const RowOpener& open) {
    StoredRows rows = open(data, stepOf(watch, 0, openingShare));
    if (rows.testRows > 0) {
        rows.validates.resize(rowCount(rows) - rows.testRows);
        rows.validates.resize(rowCount(rows), true);
    } else if (rows.validates.empty()) {
        rows.validates = heldOutRows(data, rowCount(rows));
    }
    return rows;
}

DataInfo infoOf(const Spec& data, const StoredRows& rows) {
    const std::int64_t count = rowCount(rows);
    requireRoomForRows(static_cast<double>(count),
                       static_cast<double>(inputBytes(rows) + 2 * rows.valuesPerRow * sizeof(float)));
    const std::int64_t held = std::ranges::count(rows.validates, true);
    if (rows.classNames.empty()) {
        return {count - held, held, rows.input, rows.valuesPerRow, Targets::Numbers};
    }
    if (rows.classNames.size() == 1) {
        refuseFile(data.text("path"), cat("has only the class ", quote(rows.classNames[0]),
                                          "; expected at least 2 to tell apart"));
    }
    if (std::ssize(rows.classNames) > mostClasses) {
        refuseFile(data.text("path"), cat("has more than ", grouped(mostClasses), " classes"));
    }
    return {count - held, held, rows.input, std::ssize(rows.classNames)};
}

/// The first rows of each class, a class at a time; of many classes, some from all along the list.
std::vector<std::size_t> sampleRows(const StoredRows& rows) {
    const std::size_t classes = std::max<std::size_t>(rows.classNames.size(), 1);
    std::vector<std::vector<std::size_t>> firsts(classes);
    for (std::size_t row = 0, count = rowCount(rows); row < count; ++row) {
        if (auto& ofClass = firsts[rows.labels.empty() ? 0 : rows.labels[row]];
            ofClass.size() < mostSamples) {
            ofClass.push_back(row);
        }
    }
    std::erase(firsts, std::vector<std::size_t>());
    std::vector<std::size_t> chosen;
    const std::size_t shown = std::min(firsts.size(), mostSamples);
    for (std::size_t turn = 0; turn < shown * mostSamples && chosen.size() < mostSamples; ++turn) {
        if (const auto& ofClass = firsts[turn % shown * firsts.size() / shown];
            turn / shown < ofClass.size()) {
            chosen.push_back(ofClass[turn / shown]);
        }
    }
    return chosen;
}

/// From black at the lowest of the floats to white at the highest.
std::vector<std::uint8_t> shadesOf(const std::vector<std::uint8_t>& floats) {
    std::vector<float> values(floats.size() / sizeof(float));
    std::memcpy(values.data(), floats.data(), floats.size());
    const double low = std::ranges::min(values);
    const double range = std::ranges::max(values) - low;
    std::vector<std::uint8_t> shades(values.size());
    std::ranges::transform(values, shades.begin(), [&](double value) {
        return range > 0 ? std::lround((value - low) / range * 255) : 0;
    });
    return shades;
}

SampleImage sampleOf(const StoredRows& rows, std::size_t row, const std::vector<std::uint8_t>& inputs) {
    const std::vector<std::uint8_t> shades = rows.ofFloats ? shadesOf(inputs) : inputs;
    const std::int64_t height = rows.input[1];
    const std::int64_t width = rows.input[2];
    const double scale = std::min(1.0, longestSampleSide / static_cast<double>(std::max(height, width)));
    const auto scaled = [&](std::int64_t side) {
        return std::max(std::lround(static_cast<double>(side) * scale), 1L);
    };
    const std::int64_t channels = rows.input[0] == 3 || rows.input[0] == 4 ? 3 : 1;
    const Shape shape{channels, scaled(height), scaled(width)};
    std::vector<std::uint8_t> pixels(shape[0] * shape[1] * shape[2]);
    fitPicture({shades.data(), {channels, height, width}, {height * width, width, 1}}, shape, pixels.data());
    return {rows.labels.empty() ? brief(rows.values[row * rows.valuesPerRow])
                                : rows.classNames[rows.labels[row]],
            shape,
            {pixels.begin(), pixels.end()}};
}

void reportClasses(const StoredRows& rows, Inspection& found) {
    for (const std::string& name : rows.classNames) {
        found.classes.push_back({name});
    }
    std::vector<bool> trained(rows.classNames.size());
    for (std::size_t row = 0; row < rows.labels.size(); ++row) {
        ++found.classes[rows.labels[row]].rows;
        trained[rows.labels[row]] = trained[rows.labels[row]] || !rows.validates[row];
    }
    if (const std::int64_t untrained = std::count(trained.begin(), trained.end(), false); untrained > 0) {
        const auto first = std::find(trained.begin(), trained.end(), false) - trained.begin();
        found.notices.push_back(cat("no row trains the class ", quote(rows.classNames[first]),
                                    untrained > 1 ? cat(", nor ", counted(untrained - 1, "other")) : ""));
    }
}

/// Of each number that is predicted, over the rows that `skips` is false for.
std::vector<RunningMoments> targetMoments(const StoredRows& rows, const std::vector<bool>& skips) {
    std::vector<RunningMoments> moments(rows.valuesPerRow);
    for (std::size_t i = 0; i < rows.values.size(); ++i) {
        if (!skips[i / moments.size()]) {
            moments[i % moments.size()].add(rows.values[i]);
        }
    }
    return moments;
}

bool scalesTargets(const Spec& data, const StoredRows& rows) {
    return std::ranges::any_of(targetMoments(rows, std::vector<bool>(rowCount(rows))),
                               [&](const RunningMoments& one) { return scalesTarget(data, one); });
}

/// Standardises them by the training rows if the spec has it so, and returns their units.
Numbers scaleTargets(const Spec& data, StoredRows& rows) {
    Numbers units(rows.valuesPerRow, 1);
    if (!scalesTargets(data, rows)) {
        return units;
    }
    const std::vector<RunningMoments> moments = targetMoments(rows, rows.validates);
    std::ranges::transform(moments, units.begin(), [](const RunningMoments& one) {
        return one.deviation() > 0 ? one.deviation() : 1;
    });
    for (std::size_t i = 0; i < rows.values.size(); ++i) {
        rows.values[i] =
            static_cast<float>((rows.values[i] - moments[i % units.size()].mean()) / units[i % units.size()]);
    }
    return units;
}

/// Makes room for the part, and returns where its inputs start.
std::uint8_t* allocate(Rows& part, const StoredRows& rows, std::int64_t count) {
    part.labels.reserve(rows.labels.empty() ? 0 : count);
    part.values.reserve(count * rows.valuesPerRow);
    const std::size_t size = count * inputSize(rows);
    return rows.ofFloats
               ? reinterpret_cast<std::uint8_t*>(part.inputs.emplace<std::vector<float>>(size).data())
               : part.inputs.emplace<std::vector<std::uint8_t>>(size).data();
}

} // namespace

void requireRoomForRows(double rows, double bytesPerRow) {
    requireRoom(rows * (bytesPerRow + 2 * sizeof(std::int64_t) + sizeof(void*)));
}

void numberClasses(const std::vector<double>& labels, StoredRows& rows) {
    std::map<double, std::int64_t> numbers;
    // One class too many is enough for the refusal.
    for (std::size_t row = 0; row < labels.size() && std::ssize(numbers) <= mostClasses; ++row) {
        numbers.try_emplace(labels[row]);
    }
    bool renumbered = false;
    for (auto& [label, number] : numbers) {
        number = std::ssize(rows.classNames);
        renumbered = renumbered || label != static_cast<double>(number);
        rows.classNames.push_back(exactDecimal(label));
    }
    rows.labels.resize(labels.size());
    if (std::ssize(numbers) <= mostClasses) {
        std::ranges::transform(labels, rows.labels.begin(), [&](double label) { return numbers.at(label); });
    }
    if (renumbered) {
        rows.notices.push_back(cat("the labels from ", rows.classNames.front(), " to ",
                                   rows.classNames.back(), " are the model's outputs 0 to ",
                                   numbers.size() - 1));
    }
}

Inspection inspectRows(const Spec& data, const Watch& watch, const RowOpener& open) {
    const StoredRows rows = openAndSplit(data, watch, open);
    Inspection found{.info = infoOf(data, rows),
                     .format = rows.format,
                     .notices = rows.notices,
                     .scalesTarget = scalesTargets(data, rows),
                     .unreadable = rows.unreadable,
                     .files = rows.files};
    if (rows.testRows == 0) {
        found.format.emplace_back(found.info.validationRows > 0 ? "random rows validate"
                                                                : "nothing validates");
    } else {
        found.format.push_back(rows.testPart + " validates");
        if (data.given().contains("validation")) {
            found.notices.push_back(cat("no rows are held out, since ", rows.testPart, " validates"));
        }
    }
    reportClasses(rows, found);

    const std::vector<std::size_t> chosen =
        rows.input.size() == 3 ? sampleRows(rows) : std::vector<std::size_t>();
    std::vector<std::vector<std::uint8_t>> inputs(chosen.size());
    std::vector<std::uint8_t*> places(rowCount(rows));
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        inputs[i].resize(inputBytes(rows));
        places[chosen[i]] = inputs[i].data();
    }
    rows.readInputs(places, stepOf(watch, openingShare, 1));
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        found.samples.push_back(sampleOf(rows, chosen[i], inputs[i]));
    }
    return found;
}

LoadedData loadRows(const Spec& data, const Watch& watch, const RowOpener& open) {
    StoredRows rows = openAndSplit(data, watch, open);
    const DataInfo info = infoOf(data, rows);
    LoadedData loaded{.targetUnits = scaleTargets(data, rows)};
    std::array next{allocate(loaded.training, rows, info.trainingRows),
                    allocate(loaded.validation, rows, info.validationRows)};
    std::vector<std::uint8_t*> places(rows.validates.size());
    const std::int64_t rowBytes = inputBytes(rows);
    for (std::size_t row = 0; row < places.size(); ++row) {
        std::uint8_t*& place = next[rows.validates[row] ? 1 : 0];
        places[row] = place;
        place += rowBytes;
        Rows& part = rows.validates[row] ? loaded.validation : loaded.training;
        if (rows.labels.empty()) {
            std::copy_n(&rows.values[row * rows.valuesPerRow], rows.valuesPerRow,
                        std::back_inserter(part.values));
        } else {
            part.labels.push_back(rows.labels[row]);
        }
    }
    rows.readInputs(places, stepOf(watch, openingShare, 1));
    return loaded;
}

} // namespace lrlab
