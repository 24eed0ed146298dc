// A project in JSON or YAML, which is also what the `json` and `yaml` exports are.
#include "core/import/import_format.h"
#include "core/project/project_file.h"

namespace lrlab::importing {
namespace project_document_format {

bool recognises(const Source& source) { return source.has("lrlab"); }

Imported read(const Source& source, const ImportOptions&) {
    return {parseProject(jsonLine(*source.document)).project,
            "an lrlab project",
            {},
            Json::accept(source.text) ? "json" : "yaml"};
}

} // namespace project_document_format

extern const Format projectDocument{project_document_format::recognises, project_document_format::read};

} // namespace lrlab::importing
