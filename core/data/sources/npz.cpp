// Arrays of inputs and targets, as NumPy's savez and savez_compressed write them.
#include "core/data/data_file.h"
#include "core/data/inspection.h"
#include "core/data/npz_roles.h"
#include "core/data/npz_split.h"
#include "core/data/own_data.h"

#include <algorithm>
#include <cstring>

namespace lrlab {
namespace npz_source {

constexpr std::int64_t mostUsualChannels = 4;

/// Gives `rows` the shape of their inputs, and returns how far a step along each stored axis goes in that.
Shape layOut(const std::string& layout, const NpyArray& array, StoredRows& rows) {
    const Shape row = array.rowShape();
    if (layout == "flat" || row.size() < 2 || row.size() > 3) {
        rows.input = {static_cast<std::int64_t>(array.size()) / array.rows()};
        if (layout != "flat" && row.size() > 3) {
            rows.notices.push_back(
                cat("flattened the rows of ", shapeWords(row), ", as they are not images"));
        }
        return stepsOfRow(row);
    }
    if (row.size() == 2) {
        rows.input = {1, row[0], row[1]};
        rows.format.push_back(shapeWords(row) + " in grey");
        return stepsOfRow(row);
    }
    const bool channelsLast = layout == "auto" ? row[2] < row[0] : layout == "channels_last";
    const char* order = channelsLast ? "channels last" : "channels first";
    rows.format.push_back(cat(shapeWords(row), ", ", order));
    if (layout == "auto" && (row[0] <= mostUsualChannels) == (row[2] <= mostUsualChannels)) {
        rows.notices.push_back(cat("guessed that the images of ", shapeWords(row), " have their ", order));
    }
    rows.input = channelsLast ? Shape{row[2], row[0], row[1]} : row;
    return channelsLast ? Shape{row[1], 1, row[0] * row[1]} : stepsOfRow(row);
}

template <class Input>
void readInputs(NpzFile& file, const ArrayParts& parts, const Shape& steps, Places places,
                const Watch& watch) {
    forEachPart(parts, watch, [&](const NpyArray& array, std::int64_t first, const Watch& step) {
        file.forEachNumber(array, steps, step, [&](std::int64_t row, std::int64_t place, double number) {
            if (std::uint8_t* start = places[first + row]) {
                const auto input = static_cast<Input>(number);
                std::memcpy(start + place * sizeof(input), &input, sizeof(input));
            }
        });
    });
}

/// An open archive, with the part that each of its arrays plays.
class Archive {
public:
    Archive(const Spec& spec, const Watch& watch)
        : file_(spec.text("path"), watch), roles_(chooseArrays(spec, file_, guesses_)) {}

    RowOpener opener() { return std::bind_front(&Archive::open, this); }

    /// Once the arrays have been read.
    void report(Inspection& found) const {
        found.target = roles_.targets[0]->name;
        Strings ignored;
        for (const NpyArray& array : file_.arrays()) {
            const bool isTarget = std::ranges::count(roles_.targets, &array) > 0;
            const bool isUsed = isTarget || std::ranges::count(roles_.inputs, &array) > 0;
            const bool isCategory = isTarget ? !found.classes.empty() : !array.isNumeric();
            const Moments moments = file_.momentsOf(array);
            found.columns.push_back(
                {.name = array.name,
                 .type = isCategory ? "category" : "number",
                 .role = isTarget ? "target" : (isUsed ? "input" : "ignored"),
                 .mean = moments.mean,
                 .deviation = moments.deviation,
                 .categories = isTarget ? std::ssize(found.classes) : 0,
                 .examples = {array.typeName(),
                              array.shape.empty() ? "one value" : shapeWords(array.shape)}});
            if (!isUsed) {
                ignored.push_back(quote(array.name));
            }
        }
        if (!ignored.empty()) {
            found.notices.push_back(
                cat("left out ", counted(std::ssize(ignored), "array"), ": ", join(ignored, ", ")));
        }
        if (file_.otherMembers() > 0) {
            found.notices.push_back(
                cat("left out ", counted(file_.otherMembers(), "file"), " not named .npy"));
        }
    }

private:
    StoredRows open(const Spec& spec, const Watch& watch) {
        const ArrayParts& inputs = roles_.inputs;
        StoredRows rows{.format = {inputs[0]->typeName()}, .notices = guesses_};
        rows.ofFloats =
            std::ranges::any_of(inputs, [](const NpyArray* part) { return part->typeName() != "uint8"; });
        if (inputs.size() > 1) {
            rows.testRows = inputs[1]->rows();
            rows.testPart = inputs[1]->name;
        }
        requireRoomForRows(static_cast<double>(inputs[0]->rows() + rows.testRows),
                           inputs[0]->size() / static_cast<double>(inputs[0]->rows()) *
                               (rows.ofFloats ? 4 : 1));
        const Shape steps = layOut(spec.text("layout"), *inputs[0], rows);
        readTargets(spec, file_, roles_.targets, rows, stepOf(watch, 0, 0.1));
        if (rows.testRows == 0) {
            rows.validates = splitArray(spec, file_, *inputs[0], rows.notices, stepOf(watch, 0.1, 1));
        }
        rows.readInputs = std::bind_front(rows.ofFloats ? readInputs<float> : readInputs<std::uint8_t>,
                                          std::ref(file_), inputs, steps);
        return rows;
    }

    NpzFile file_;
    Strings guesses_;
    NpzRoles roles_;
};

LoadedData load(const Spec& spec, const Watch& watch) {
    Archive archive(spec, watch);
    return loadRows(spec, watch, archive.opener());
}

Inspection inspect(const Spec& spec, const Watch& watch) {
    Archive archive(spec, watch);
    Inspection found = inspectRows(spec, watch, archive.opener());
    archive.report(found);
    return found;
}

/// A lone .npy is taken too, so that its refusal can say what to do.
bool recognises(const std::filesystem::path& path) {
    return extensionOf(path) == ".npz" || extensionOf(path) == ".npy";
}

} // namespace npz_source

const DataSource& npzSource() {
    using namespace npz_source;
    static const DataSource source{
        {.name = "npz",
         .label = "NumPy arrays",
         .help = "An array of inputs and one of targets, saved together by np.savez.",
         .fields = ownDataFields(
             "The .npz file.",
             {{.name = "inputs",
               .label = "Inputs",
               .help = "The array of inputs, if it has no usual name such as x or images.",
               .type = FieldType::Text,
               .placeholder = "by its name"},
              {.name = "target",
               .label = "Target",
               .help = "The array to predict, if it has no usual name such as y or labels.",
               .type = FieldType::Text,
               .placeholder = "by its name"},
              {.name = "predict",
               .label = "Predict",
               .help = "Whether the target holds classes to tell apart or numbers to come close to.",
               .type = FieldType::Choice,
               .fallback = std::string("auto"),
               .choices = {"auto", "classes", "numbers"}},
              {.name = "layout",
               .label = "Layout",
               .help = "Where an image has its channels; flat reads each row as a plain list of numbers.",
               .type = FieldType::Choice,
               .fallback = std::string("auto"),
               .choices = {"auto", "channels_first", "channels_last", "flat"}},
              equalRowsField(),
              scaleTargetField()})},
        describeByInspecting,
        load,
        inspect,
        recognises};
    return source;
}

} // namespace lrlab
