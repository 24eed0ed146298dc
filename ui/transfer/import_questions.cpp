#include "ui/transfer/import_questions.h"

#include "core/base/text_decoder.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

#include <QDialog>

namespace lrlab::ui {
namespace {

using Need = ImportQuestion::Need;

/// A row that writes its answer to the options.
FormRow rowFor(const ImportQuestion& question, ImportOptions& options) {
    if (question.need == Need::Column || question.need == Need::Run) {
        const bool ofRun = question.need == Need::Run;
        std::string& answer = ofRun ? options.run : options.column;
        FormRow row{.id = "answer",
                    .type = FormRow::Type::Choice,
                    .label = ofRun ? QObject::tr("Run") : QObject::tr("Column")};
        for (const std::string& choice : question.choices) {
            row.choices.append({qt(choice), qt(choice), {}});
        }
        answer = std::ranges::count(question.choices, answer) > 0 ? answer : question.choices.at(0);
        row.value = qt(answer);
        row.commit = [&answer](const QString& text) { answer = text.toStdString(); };
        return row;
    }
    if (question.need == Need::Encoding) {
        return {.id = "answer",
                .label = QObject::tr("Encoding"),
                .help = QObject::tr("Such as UTF-16LE, Windows-1250 or Shift_JIS."),
                .value = qt(options.encoding),
                .commit = [&options](const QString& text) {
                    checkEncoding(text.trimmed().toStdString(), "");
                    options.encoding = text.trimmed().toStdString();
                }};
    }
    std::optional<Step>& steps = question.need == Need::Steps ? options.steps : options.stepsPerEpoch;
    return {.id = "answer",
            .label = question.need == Need::Steps ? QObject::tr("Steps in the run")
                                                  : QObject::tr("Steps in an epoch"),
            .value = steps ? qt(grouped(*steps)) : QString(),
            .commit = [&steps](const QString& text) { steps = typedSteps(text.toStdString()); }};
}

/// False when the user cancels.
bool ask(const ImportQuestion& question, ImportOptions& options, const QString& name, QWidget* window) {
    QDialog dialog(window);
    dialog.setWindowTitle(QObject::tr("Import %1").arg(name));
    QLabel* text = makeLabel("", sentence(qt(question.problem())) + '.');
    text->setWordWrap(true);
    auto* form = new Form(QBoxLayout::TopToBottom, &dialog);
    const std::function<void()> refresh = [&] {
        FormRow row = rowFor(question, options);
        row.commit = [&refresh, commit = row.commit](const QString& answer) {
            commit(answer);
            refresh();
        };
        form->setRows({row});
    };
    refresh();
    QPushButton* accept = makeButton("acceptAnswer", "primary", QObject::tr("Import"),
                                     QObject::tr("Reads the file with this answer"));
    QPushButton* cancel =
        makeButton("cancelAnswer", "", QObject::tr("Cancel"), QObject::tr("Imports nothing"));
    // With a single column the question is a doubt, which Enter should not wave aside.
    (question.choices.size() == 1 ? cancel : accept)->setDefault(true);
    QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    QObject::connect(accept, &QPushButton::clicked, &dialog, [&] {
        if (form->firstError().isEmpty()) {
            dialog.accept();
        }
    });
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 16, 16, 14}, 12, &dialog);
    column->addWidget(text);
    column->addWidget(form, 1);
    column->addLayout(makeButtonRow({cancel, accept}));
    // It grows to hold an error.
    column->setSizeConstraint(QLayout::SetFixedSize);
    text->setFixedWidth(dialog.fontMetrics().averageCharWidth() * 58);
    form->findChild<QWidget*>("answer")->setFocus();
    const bool accepted = dialog.exec() == QDialog::Accepted;
    // A field that loses the focus as the dialog goes would call back into what has gone before it.
    form->setRows({});
    return accepted;
}

} // namespace

std::optional<Imported> importAsking(const std::function<Imported(const ImportOptions&)>& import,
                                     const QString& name, QWidget* window) {
    for (ImportOptions options;;) {
        try {
            return import(options);
        } catch (const ImportQuestion& question) {
            if (!ask(question, options, name, window)) {
                return std::nullopt;
            }
        }
    }
}

} // namespace lrlab::ui
