#include "ui/widgets/field_row.h"

#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"

namespace lrlab::ui {
namespace {

/// A longer list is summed up, since a line of text cannot show it.
constexpr std::size_t mostListedValues = 32;

FormRow::Type rowType(FieldType type) {
    switch (type) {
    case FieldType::Flag: return FormRow::Type::Flag;
    case FieldType::Choice: return FormRow::Type::Choice;
    case FieldType::Path: return FormRow::Type::Path;
    case FieldType::Text: return FormRow::Type::WideText;
    default: return FormRow::Type::Text;
    }
}

} // namespace

FormRow fieldRow(const QString& prefix, const Spec& spec, const Field& field) {
    FormRow row{.id = prefix + qt(field.name),
                .type = rowType(field.type),
                .label = qt(field.label),
                .help = qt(field.help),
                .placeholder = qt(field.placeholder)};
    const auto* list = std::get_if<Numbers>(spec.find(field.name));
    if (list && list->size() > mostListedValues) {
        row.placeholder = qt(counted(std::ssize(*list), "value"));
    } else {
        row.value = qt(fieldText(spec, field));
    }
    for (const std::string& choice : field.choices) {
        row.choices.append({qt(choice), qt(choice), {}});
    }
    return row;
}

FormRow fieldRow(const QString& prefix, const Spec& spec, const Field& field,
                 const std::function<void(const Spec&)>& take) {
    FormRow row = fieldRow(prefix, spec, field);
    row.commit = [spec, &field, take](const QString& text) {
        take(withFieldText(spec, field, text.toStdString()));
    };
    return row;
}

} // namespace lrlab::ui
