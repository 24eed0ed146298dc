#include "ui/user_data/data_dialog.h"

#include "core/base/input_error.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/project/own_task.h"
#include "ui/base/qt_text.h"
#include "ui/forms/row_list.h"
#include "ui/lab/saved_engines.h"
#include "ui/user_data/data_preview.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_row.h"
#include "ui/widgets/file_dialogs.h"

#include <QProgressBar>
#include <QScrollArea>

namespace lrlab::ui {
namespace {

/// Among more columns, it is quicker to type the name.
constexpr std::size_t mostTargetsListed = 100;

/// The same batches and share held out, and nothing that was said of other files.
Spec withFiles(const Spec& old, const Kind& source, const std::optional<Value>& path) {
    Spec fresh = Spec(source).with("path", path);
    for (const char* name : {"batch_size", "shuffle", "validation"}) {
        fresh = old.given().contains(name) ? fresh.with(name, *old.find(name)) : fresh;
    }
    return fresh;
}

} // namespace

void DataDialog::open(Lab& lab, const Spec& data, Use use, QWidget* parent) {
    auto* dialog = new DataDialog(lab, data, std::move(use), parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->QDialog::open();
}

DataDialog::DataDialog(Lab& lab, const Spec& data, Use use, QWidget* parent)
    : QDialog(parent), lab_(lab), data_(data), use_(std::move(use)), form_(new Form(QBoxLayout::TopToBottom)),
      preview_(new DataPreview), state_(makeLabel("muted")), progress_(new QProgressBar),
      stop_(makeButton("stopReading", "link", tr("Stop reading"), tr("Leaves the file unread"))),
      again_(makeButton("readAgain", "", tr("Read again"), tr("After you have changed the file"))),
      accept_(makeButton("useData", "primary", tr("Use this data"), tr("Makes it the design's data"))) {
    setWindowTitle(tr("Your Own Data"));
    auto* settings = new QWidget;
    QBoxLayout* left = makeBox(QBoxLayout::TopToBottom, {0, 0, 4, 0}, 0, settings);
    left->addWidget(form_);
    left->addStretch(1);
    auto* scroller = new QScrollArea;
    scroller->setWidget(settings);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFixedWidth(fontMetrics().averageCharWidth() * 46);
    QPushButton* cancel = makeButton("cancelData", "", tr("Cancel"), tr("Closes this and changes nothing"));
    QBoxLayout* sides = makeBox(QBoxLayout::LeftToRight, {}, 14);
    sides->addWidget(scroller);
    sides->addWidget(makeReadingSide(), 1);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {16, 14, 16, 14}, 12, this);
    column->addLayout(sides, 1);
    column->addLayout(makeButtonRow({again_, cancel, accept_}));
    resize(QSize(fontMetrics().averageCharWidth() * 155, fontMetrics().lineSpacing() * 40)
               .boundedTo(parent->size() * 0.95));

    connect(cancel, &QPushButton::clicked, this, &DataDialog::reject);
    connect(stop_, &QPushButton::clicked, this, [this] {
        cancelReading();
        report("muted", tr("The reading was stopped."));
    });
    connect(again_, &QPushButton::clicked, this, [this] { read(data_); });
    connect(accept_, &QPushButton::clicked, this, [this] {
        try {
            use_(data_, inspection_->info);
            accept();
        } catch (const InputError& error) {
            report("error", tr("The design does not suit this data: %1").arg(qt(error.what())));
        }
    });
    // Queued, since the answer replaces the box that asked.
    connect(preview_, &DataPreview::columnChanged, this, &DataDialog::setColumn, Qt::QueuedConnection);
    connect(&lab, &Lab::updated, this, &DataDialog::collect, Qt::QueuedConnection);
    preview_->hide();
    read(data);
    form_->findChild<QWidget*>("own.path")->setFocus();
}

QWidget* DataDialog::makeReadingSide() {
    state_->setObjectName("dataState");
    state_->setWordWrap(true);
    state_->setAlignment(Qt::AlignTop);
    state_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    progress_->setObjectName("dataProgress");
    progress_->setAccessibleName(tr("Progress"));
    progress_->setTextVisible(false);
    auto* side = new QWidget;
    QBoxLayout* row = makeBox(QBoxLayout::LeftToRight, {}, 10);
    row->addWidget(progress_, 1);
    row->addWidget(stop_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 6, side);
    column->addWidget(preview_, 100);
    column->addWidget(state_);
    column->addLayout(row);
    column->addStretch(0);
    return side;
}

void DataDialog::refresh() {
    const QString remote = qt(engineName(lab_.engines().chosen()));
    FormRow path = fieldRow("own.", data_, *data_.kind().findField("path"));
    path.type = FormRow::Type::WideText;
    path.label = remote.isEmpty() ? tr("File or folder") : tr("File or folder on “%1”").arg(remote);
    path.commit = [this](const QString& text) { setPath(text.trimmed()); };
    std::vector<FormRow> rows{
        path,
        {.id = "own:browse",
         .type = FormRow::Type::Links,
         .links = {{"chooseFile", tr("Choose a file…"), tr("A table, an archive of arrays or a text"),
                    [this] { browse(false); }},
                   {"chooseFolder", tr("Choose a folder…"),
                    tr("With a folder of images for each class, or MNIST's or CIFAR's files"),
                    [this] { browse(true); }}}},
        {.id = "own.source",
         .type = FormRow::Type::Choice,
         .label = tr("Read as"),
         .help = qt(data_.kind().help),
         .value = qt(data_.kind().name),
         .choices = choicesOf(ownSources()),
         .commit = [this](const QString& name) {
             read(withFiles(data_, findKind(dataSources(), name.toStdString()),
                            data_.find("path") ? std::optional(*data_.find("path")) : std::nullopt));
         }}};
    bool hasMore = false;
    for (const Field& field : data_.kind().fields) {
        // The columns' menus write the lists of names, which show here when a reading has failed.
        const bool folded = field.advanced || field.type == FieldType::Texts;
        const bool given = data_.given().contains(field.name);
        if (field.name == "path" || field.name == "batch_size" || field.name == "shuffle") {
            continue;
        }
        hasMore |= folded;
        if (!folded || everything_ || given) {
            FormRow row = fieldRow("own.", data_, field, [this](const Spec& changed) { read(changed); });
            row.type = row.type == FormRow::Type::WideText ? FormRow::Type::Text : row.type;
            if (field.name == "scale_target" && inspection_) {
                row.value = inspection_->scalesTarget ? "true" : "false";
            }
            rows.push_back(field.name == "target" ? targetRow(std::move(row)) : std::move(row));
        }
    }
    if (hasMore) {
        rows.push_back(
            {.id = "own:more",
             .type = FormRow::Type::Links,
             .links = {{"moreDataSettings", everything_ ? tr("Fewer settings") : tr("More settings"),
                        tr("For a file that is read wrongly"), [this] {
                            everything_ = !everything_;
                            refresh();
                        }}}});
    }
    form_->setRows(rows);
    // Enter commits a field, and presses nothing.
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }
    progress_->setVisible(request_ != nullptr);
    stop_->setVisible(request_ != nullptr);
    again_->setVisible(data_.find("path") && !request_ && !inspection_);
    accept_->setEnabled(inspection_ != nullptr);
}

FormRow DataDialog::targetRow(FormRow typed) {
    typed.placeholder = inspection_ ? qt(inspection_->target) : typed.placeholder;
    if (columns_.empty() || columns_.size() > mostTargetsListed || !data_.kind().findField("ignore")) {
        return typed;
    }
    typed.type = FormRow::Type::Choice;
    typed.value = inspection_ ? qt(inspection_->target) : typed.value;
    for (const std::string& column : columns_) {
        typed.choices.append({qt(column), qt(column), {}});
    }
    typed.commit = [this](const QString& column) { setColumn(column, "target"); };
    return typed;
}

void DataDialog::browse(bool folder) {
    const QString start = data_.find("path") ? QFileInfo(qt(data_.text("path"))).path() : QString();
    auto* dialog = new QFileDialog(this, tr("Choose Your Data"), start);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::fileSelected, this, &DataDialog::setPath);
    dialog->open();
}

void DataDialog::setPath(const QString& path) {
    preview_->hide();
    columns_.clear();
    if (path.isEmpty()) {
        read(withFiles(data_, data_.kind(), {}));
        return;
    }
    const std::string whole = absolutePath(path).toStdString();
    const std::optional<Spec> known = recogniseData(whole);
    const Kind& source = known ? known->kind() : data_.kind();
    // A file that has moved is read as before.
    const bool hasMoved = &source == &data_.kind() && data_.find("path") &&
                          fileNameOf(data_) == fileNameOf(data_.with("path", whole));
    read(hasMoved ? data_.with("path", whole) : withFiles(data_, source, whole));
}

void DataDialog::setColumn(const QString& column, const QString& use) {
    const std::string name = column.toStdString();
    Spec changed = data_;
    for (const auto& [field, itsUse] : {std::pair("numbers", "number"), std::pair("categories", "category"),
                                        std::pair("ignore", "ignored")}) {
        Strings names = data_.find(field) ? data_.texts(field) : Strings();
        std::erase(names, name);
        if (use == itsUse) {
            names.push_back(name);
        }
        changed = changed.with(field, names.empty() ? std::nullopt : std::optional<Value>(names));
    }
    if (use == "target") {
        changed = changed.with("target", name).with("predict", std::nullopt);
    } else if (inspection_ && inspection_->target == name && use != "ignored") {
        // Said of the target, it tells what to predict.
        changed = data_.with("predict", std::string(use == "number" ? "numbers" : "classes"));
    } else if (data_.find("target") && data_.text("target") == name) {
        changed = changed.with("target", std::nullopt);
    }
    read(changed);
}

void DataDialog::cancelReading() {
    if (const DescribeRequestPtr request = std::exchange(request_, nullptr)) {
        lab_.access().withdraw(*request);
        refresh();
    }
}

void DataDialog::read(const Spec& data) {
    cancelReading();
    data_ = data;
    inspection_.reset();
    if (data_.find("path")) {
        request_ = lab_.access().ask(rowsOf(data_));
        progress_->setRange(0, 0);
        report("muted", tr("Reading %1…").arg(qt(fileNameOf(data_))));
    } else {
        report("muted",
               tr("Choose a file or a folder, and see here how it is read.\n\n"
                  "• A table, such as a CSV file, with a column to predict\n• NumPy arrays in an .npz file\n"
                  "• A folder with a folder of PNG or JPEG images for each class\n"
                  "• MNIST's IDX files, or CIFAR's binary ones\n• A text, for the transformer\n\n"
                  "You can also drop any of these on the main window."));
    }
    refresh();
}

void DataDialog::collect() {
    if (!request_) {
        return;
    }
    if (const Progress progress = request_->progress(); progress.done > 0) {
        progress_->setRange(0, static_cast<int>(progress.total));
        progress_->setValue(static_cast<int>(progress.done));
    }
    if (!request_->done()) {
        return;
    }
    const DescribeRequestPtr request = std::exchange(request_, nullptr);
    const std::shared_ptr<const Inspection>& found = request->inspection();
    inspection_ = request->failure() ? nullptr : found;
    if (found) {
        preview_->present(*found, data_.kind().findField("ignore") != nullptr);
        preview_->show();
        columns_.clear();
        std::ranges::transform(found->columns, std::back_inserter(columns_), &ColumnReport::name);
    }
    // The message may name any of the settings.
    everything_ = everything_ || (found && !inspection_);
    report("error", request->failure() ? sentence(qt(request->failure()->message)) : QString());
    refresh();
}

void DataDialog::report(const char* role, const QString& text) {
    setStyleProperty(state_, "role", role);
    state_->setText(text);
    state_->setVisible(!text.isEmpty());
}

void DataDialog::reject() {
    cancelReading();
    QDialog::reject();
}

} // namespace lrlab::ui
