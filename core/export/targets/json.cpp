#include "core/export/plain_config.h"
#include "core/project/project_file.h"

namespace lrlab {
namespace json_target {

Export prepare(Draft& draft) {
    draft.averaging = "lrlab.average(path, model, optimizer) keeps it in your loop";
    const Project project = spelledOut(draft.plan);
    return textExport("schedule.json", projectText(project), configLoader(project, "json"));
}

} // namespace json_target

const ExportTarget& jsonTarget() {
    using namespace json_target;
    static const ExportTarget target{
        {.name = "json",
         .label = "JSON config",
         .help = "The whole design in steps, with its defaults spelt out, and the lines that load it."},
        prepare,
        {"csv"}};
    return target;
}

} // namespace lrlab
