#include "ui/transfer/import_questions.h"

#include "core/base/text_decoder.h"
#include "core/configs/trainers.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/transfer/text_boxes.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form.h"

#include <QDialog>

namespace lrlab::ui {
namespace {

using Need = ImportQuestion::Need;

/// A row that writes its answer to the options.
FormRow rowFor(const ImportQuestion& question, ImportOptions& options) {
    if (question.need == Need::Value) {
        std::string& answer =
            options.answers.try_emplace(question.field(), join(question.choices, "")).first->second;
        return {.id = "answer",
                .type = FormRow::Type::WideText,
                .label = sentence(qt(question.field()).replace('_', ' ')),
                .help = QObject::tr("As it would be written on the command line."),
                .value = qt(answer),
                .commit = [&answer](const QString& text) { answer = text.trimmed().toStdString(); }};
    }
    if (question.need == Need::Column || question.need == Need::Run || question.need == Need::Format) {
        const bool ofTrainer = question.need == Need::Format;
        const bool ofRun = question.need == Need::Run;
        std::string& answer = ofTrainer ? options.format : (ofRun ? options.run : options.column);
        FormRow row{.id = "answer",
                    .type = FormRow::Type::Choice,
                    .label = ofTrainer ? QObject::tr("Trainer")
                                       : (ofRun ? QObject::tr("Run") : QObject::tr("Column"))};
        for (const std::string& choice : question.choices) {
            row.choices.append({qt(choice), qt(ofTrainer ? findTrainer(choice).label : choice), {}});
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
bool ask(const ImportQuestion& question, ImportOptions& options, const QString& title, QWidget* window) {
    QDialog dialog(window);
    dialog.setWindowTitle(title);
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
    QPushButton* accept = makeButton("acceptAnswer", "primary", QObject::tr("Go On"),
                                     QObject::tr("Reads the file with this answer"));
    QPushButton* cancel =
        makeButton("cancelAnswer", "", QObject::tr("Cancel"), QObject::tr("Changes nothing"));
    // With a single column the question is a doubt, which Enter should not wave aside.
    (question.choices.size() == 1 && question.need != Need::Value ? cancel : accept)->setDefault(true);
    QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    QObject::connect(accept, &QPushButton::clicked, &dialog, [&] {
        if (form->firstError().isEmpty() &&
            (question.need != Need::Value || !options.answers[question.field()].empty())) {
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

bool askUntilSettled(const std::function<void(const ImportOptions&)>& attempt, ImportOptions& options,
                     const QString& title, QWidget* window) {
    options.asksAll = true;
    for (std::optional<ImportQuestion> question;;) {
        try {
            attempt(options);
            return true;
        } catch (const ImportQuestion& asked) {
            question = asked;
        } catch (const InputError& error) {
            if (!question || question->need != Need::Value || !error.field().starts_with(question->field())) {
                throw;
            }
            question = ImportQuestion(Need::Value, question->field(), error.problem());
        }
        ImportOptions answered = options;
        if (!ask(*question, answered, title, window)) {
            return false;
        }
        options = answered;
    }
}

QString askForCommand(QWidget* window) {
    QDialog dialog(window);
    dialog.setWindowTitle(QObject::tr("Paste a Command"));
    QLabel* text = makeLabel(
        "", QObject::tr(
                "A command that starts your trainer, or the text of its config. It is read and never run."));
    QPlainTextEdit* box = makeTextBox("command", QObject::tr("The command"));
    box->setReadOnly(false);
    box->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    box->setPlaceholderText("yolo train epochs=50 optimizer=AdamW lr0=0.001 cos_lr=True");
    QPushButton* accept = makeButton("importCommand", "primary", QObject::tr("Import"),
                                     QObject::tr("Makes its schedule the design"));
    QPushButton* cancel =
        makeButton("cancelCommand", "", QObject::tr("Cancel"), QObject::tr("Changes nothing"));
    QObject::connect(accept, &QPushButton::clicked, &dialog, &QDialog::accept);
    QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 16, 16, 14}, 12, &dialog);
    column->addWidget(text);
    column->addWidget(box, 1);
    column->addLayout(makeButtonRow({cancel, accept}));
    dialog.resize(720, 360);
    return dialog.exec() == QDialog::Accepted ? box->toPlainText() : QString();
}

std::optional<Imported> importAsking(const std::function<Imported(const ImportOptions&)>& import,
                                     const QString& name, QWidget* window) {
    std::optional<Imported> imported;
    ImportOptions options;
    askUntilSettled([&](const ImportOptions& answered) { imported = import(answered); }, options,
                    QObject::tr("Import %1").arg(name), window);
    return imported;
}

} // namespace lrlab::ui
