// The user's own table, for classification or regression.
#include "core/base/input_error.h"
#include "core/data/own_data.h"
#include "core/data/table_data.h"
#include "core/data/table_file.h"

namespace lrlab {
namespace csv_source {

Field choice(const char* name, const char* label, const char* help, Strings choices, bool advanced) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Choice,
            .fallback = std::string("auto"),
            .choices = std::move(choices),
            .advanced = advanced};
}

Field columns(const char* name, const char* label, const char* help) {
    return {.name = name, .label = label, .help = help, .type = FieldType::Texts, .fallback = Strings()};
}

Field flag(const char* name, const char* label, const char* help) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Flag,
            .fallback = false,
            .advanced = true};
}

std::vector<Field> tableFields() {
    return {
        {.name = "target",
         .label = "Target",
         .help = "The column to predict: by default one named target, label, class or y, or else the last.",
         .type = FieldType::Text,
         .placeholder = "automatic"},
        choice("predict", "Predict", "Whether the target's values are classes or numbers.",
               {"auto", "classes", "numbers"}, false),
        columns("ignore", "Ignore", "Columns that the model does not see."),
        columns("categories", "Categories", "Columns to read as categories, with an input for each value."),
        columns("numbers", "Numbers", "Columns to read as numbers, even if they look like ids."),
        choice("header", "Header", "Whether the first row, below any title, names the columns.",
               {"auto", "yes", "no"}, true),
        choice("decimal", "Decimal mark", "Settles whether 1,234 is more than a thousand or less than two.",
               {"auto", "point", "comma"}, true),
        choice("separator", "Separator", "What stands between the cells of a row.", separatorChoices(), true),
        encodingField(),
        flag("skip_unlabelled", "Skip unlabelled",
             "Leaves out rows with no target, which are otherwise refused."),
        flag("scale_target", "Scale target",
             "Standardises a numeric target by the training rows, so that the loss is near 1 at the start.")};
}

/// Runs `work`, and puts the file's name on those errors that concern no field.
template <class Work> auto inFile(const Spec& data, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        if (!error.field().empty() && !error.field().starts_with("line ")) {
            throw;
        }
        throw InputError("path", cat(data.text("path"), ": ", error.what()));
    }
}

Inspection inspect(const Spec& data, const Watch& watch) {
    return inFile(data, [&] { return scanTable(data, watch); });
}

LoadedData load(const Spec& data, const Watch& watch) {
    // The scan is half of the work, unless it is remembered.
    double start = 0;
    const auto scanned = inspectionOf(data, [&](double share) {
        start = 0.5;
        watch(share / 2);
    });
    const Watch rest = [&](double share) { watch(start + (1 - start) * share); };
    return inFile(data, [&] { return loadTable(data, *scanned, rest); });
}

bool recognises(const std::filesystem::path& path) {
    const std::string ending = foldedName(path.extension().string());
    std::error_code unknown;
    return (ending == ".csv" || ending == ".tsv") && !std::filesystem::is_directory(path, unknown);
}

} // namespace csv_source

const DataSource& csvSource() {
    using namespace csv_source;
    static const DataSource source{
        {.name = "csv",
         .label = "CSV or TSV table",
         .help = "A row for each example, with a column of classes or numbers to predict.",
         .fields = ownDataFields("The CSV or TSV file.", tableFields())},
        describeByInspecting,
        load,
        inspect,
        recognises,
        previewColumns};
    return source;
}

} // namespace lrlab
