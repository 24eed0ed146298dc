// The user's own model. Only its engine knows what the script holds.
#include "core/models/model_kind.h"

namespace lrlab {

const ModelKind& scriptKind() {
    static const ModelKind kind{
        {.name = "python",
         .label = "Python script",
         .help = "Any PyTorch model, with its data and loss, from a function in your script.",
         .fields = {{.name = "script",
                     .label = "Script",
                     .help = "The Python file with the function.",
                     .type = FieldType::Path,
                     .required = true},
                    {.name = "function",
                     .label = "Function",
                     .help = "Returns the model, its training loader and its loss.",
                     .type = FieldType::Text,
                     .fallback = std::string("task"),
                     .advanced = true},
                    weightsField()}},
        false,
        nullptr};
    return kind;
}

} // namespace lrlab
