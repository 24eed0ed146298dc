// The user's own table, for classification or regression.
#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/data/own_data.h"
#include "core/data/table/table_data.h"
#include "core/data/table/table_file.h"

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

Field flag(const char* name, const char* label, const char* help, bool fallback) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Flag,
            .fallback = fallback,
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
        choice("split", "Validate on",
               "Which rows are held out. Auto takes the latest if a time column is in order, and else random "
               "ones.",
               {"auto", "random", "last"}, false),
        equalRowsField(),
        columns("ignore", "Ignore", "Columns that the model does not see."),
        columns("categories", "Categories", "Columns to read as categories, with an input for each value."),
        columns("numbers", "Numbers", "Columns to read as numbers, even if they look like ids."),
        choice("header", "Header", "Whether the first row, below any title, names the columns.",
               {"auto", "yes", "no"}, true),
        choice("decimal", "Decimal mark", "Settles whether 1,234 is more than a thousand or less than two.",
               {"auto", "point", "comma"}, true),
        choice("separator", "Separator", "What stands between the cells of a row.", separatorChoices(), true),
        choice("dates", "Dates",
               "Settles whether 3/4/2020 is in April or in March. With text, dates are words like any other.",
               {"auto", "day_first", "month_first", "text"}, true),
        encodingField(),
        flag("skip_unlabelled", "Skip unlabelled",
             "Leaves out rows with no target, which are otherwise refused.", false),
        flag("skip_counters", "Skip counters", "Leaves out a column that only numbers the rows.", true),
        flag("skip_totals", "Skip totals", "Leaves out last rows that sum up the others.", true),
        flag("merge_spellings", "Merge spellings",
             "Values that differ only in capitals, spaces or Unicode form are one category.", true),
        scaleTargetField()};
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
    return loadAsInspected(data, watch, [&](const Inspection& scanned, const Watch& rest) {
        return inFile(data, [&] { return loadTable(data, scanned, rest); });
    });
}

bool recognises(const std::filesystem::path& path) {
    // Configs and code may have a name and a number on each line.
    static const Strings ofOthers{".json", ".jsonl", ".yaml", ".yml", ".toml", ".ini",
                                  ".cfg",  ".py",    ".sh",   ".md",  ".npz",  ".npy"};
    const std::string ending = extensionOf(path);
    std::error_code unknown;
    if (ending == ".csv" || ending == ".tsv") {
        return !std::filesystem::is_directory(path, unknown);
    }
    return std::ranges::count(ofOthers, ending) == 0 && std::filesystem::is_regular_file(path, unknown) &&
           holdsTable(path);
}

} // namespace csv_source

const DataSource& csvSource() {
    using namespace csv_source;
    static const DataSource source{
        {.name = "csv",
         .label = "Table",
         .help = "A row for each example, with a column of classes or numbers to predict.",
         .fields = ownDataFields("The file, such as a CSV or TSV one.", tableFields())},
        describeByInspecting,
        load,
        inspect,
        recognises,
        previewColumns};
    return source;
}

} // namespace lrlab
