#include "app/cli/inspect.h"

#include "app/cli/session.h"
#include "core/base/json.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/project/project_file.h"
#include "core/schema/field_text.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace lrlab::cli {
namespace fs = std::filesystem;
namespace {

struct InspectFlags {
    std::string file;
    std::string source;
    std::optional<std::string> target;
    Strings settings;
};

Spec dataOfProject(const std::string& file) {
    const std::optional<Spec> data = relocated(readProject(file).project, {}).data;
    if (!data || !dataSource(*data).isOwn()) {
        throw InputError("data", data ? cat(data->kind().name, " is built in, so there is no file to inspect")
                                      : "missing; this project has no data to inspect");
    }
    checkSpec(*data, "data");
    return *data;
}

Spec dataOfFile(const InspectFlags& flags) {
    std::error_code problem;
    if (!fs::exists(fs::status(flags.file, problem))) {
        throw InputError("", "cannot be read: " + problem.message());
    }
    const fs::path path = fs::absolute(flags.file).lexically_normal();
    if (!flags.source.empty()) {
        return Spec(findKind(ownSources(), flags.source, "--source"), {{"path", path.string()}});
    }
    if (const std::optional<Spec> data = recogniseData(path)) {
        return *data;
    }
    Strings names;
    for (const Kind* kind : ownSources()) {
        names.push_back(kind->name);
    }
    throw InputError("",
                     "not a kind of data that is recognised; give --source with one of " + join(names, ", "));
}

Spec withSetting(const Spec& data, const std::string& name, std::string_view text) {
    const Field* field = data.kind().findField(name);
    if (!field) {
        Strings names;
        for (const Field& known : data.kind().fields) {
            names.push_back(known.name);
        }
        throw InputError("", cat("read as ", data.kind().name, ": ", unknownName("field", name, names)));
    }
    if (field->type == FieldType::Flag && text != "true" && text != "false") {
        throw InputError(name, "expected true or false, got " + quote(text));
    }
    return under(name, [&] { return withFieldText(data, *field, text); });
}

Spec corrected(Spec data, const InspectFlags& flags) {
    if (flags.target) {
        data = withSetting(data, "target", *flags.target);
    }
    // A list that is set twice gets both.
    std::map<std::string, std::string> texts;
    for (const std::string& setting : flags.settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw InputError("--set", "expected FIELD=VALUE, got " + quote(setting));
        }
        const std::string name(trim(std::string_view(setting).substr(0, equals)));
        const Field* field = data.kind().findField(name);
        std::string& text = texts[name];
        const bool isList = field && field->type == FieldType::Texts;
        text = isList ? cat(text, ";", setting.substr(equals + 1)) : setting.substr(equals + 1);
        data = withSetting(data, name, text);
    }
    checkSpec(data, "");
    return data;
}

void inspect(const InspectFlags& flags) {
    const bool isProject = flags.source.empty() && fs::path(flags.file).extension() == ".json";
    const Spec data = concerning(flags.file, [&] {
        return corrected(isProject ? dataOfProject(flags.file) : dataOfFile(flags), flags);
    });
    std::shared_ptr<const Inspection> inspection;
    try {
        inspection = under(isProject ? "data" : "",
                           [&] { return std::make_shared<const Inspection>(inspectAfresh(data)); });
    } catch (const InputError& error) {
        const bool namesFile = error.field() == "path" && error.problem().starts_with(data.text("path"));
        throw namesFile ? InputError("", error.problem()) : InputError(flags.file, error.what());
    }
    for (const std::string& notice : inspection->notices) {
        printNotice(cat(flags.file, ": ", notice));
    }
    std::cout << jsonLine(inspectionJson(*inspection, false)) << '\n';
}

} // namespace

void addInspectCommand(CLI::App& app) {
    const auto given = std::make_shared<InspectFlags>();
    CLI::App& command = *app.add_subcommand("inspect", "Print how a data file or folder is read, as JSON");
    command.add_option("DATA", given->file, "A file or folder of data, or a project that names one")
        ->required();
    command
        .add_option("--source", given->source,
                    "The kind of data, such as csv, when its name does not show it")
        ->type_name("NAME");
    command
        .add_option_function<std::string>(
            "--target", [given](const std::string& name) { given->target = name; },
            "The column or array to predict")
        ->type_name("NAME");
    command
        .add_option("--set", given->settings,
                    "Any field of a project's data, such as ignore=id; may be repeated")
        ->type_name("FIELD=VALUE")
        ->allow_extra_args(false);
    command.callback([given] { inspect(*given); });
}

} // namespace lrlab::cli
