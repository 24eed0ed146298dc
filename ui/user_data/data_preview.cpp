#include "ui/user_data/data_preview.h"

#include "core/data/inspection.h"
#include "core/models/model_kind.h"
#include "core/tables/cell_time.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QHeaderView>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTableWidget>

namespace lrlab::ui {
namespace {

constexpr int sampleSide = 84;
/// Each has a widget, and a table of pixels or genes has thousands.
constexpr std::size_t mostColumnsShown = 300;

QPixmap pictureOf(const SampleImage& sample) {
    const auto height = static_cast<int>(sample.shape[1]);
    const auto width = static_cast<int>(sample.shape[2]);
    QImage image(width, height, QImage::Format_RGB32);
    for (int at = 0; at < width * height; ++at) {
        const auto channel = [&](std::int64_t index) {
            return static_cast<std::uint8_t>(sample.pixels[index % sample.shape[0] * width * height + at]);
        };
        image.setPixel(at % width, at / width, qRgb(channel(0), channel(1), channel(2)));
    }
    return QPixmap::fromImage(image.scaled(sampleSide, sampleSide, Qt::KeepAspectRatio));
}

QString classesText(const std::vector<ClassReport>& classes) {
    constexpr std::size_t mostShown = 12;
    QStringList parts;
    for (std::size_t i = 0; i < std::min(mostShown, classes.size()); ++i) {
        parts << QString("%1 (%2)").arg(qt(classes[i].name).simplified().left(30),
                                        qt(grouped(classes[i].rows)));
    }
    if (classes.size() > mostShown) {
        parts << QObject::tr("and %1 more").arg(classes.size() - mostShown);
    }
    return QObject::tr("Classes: %1").arg(parts.join(", "));
}

QString valuesText(const ColumnReport& column) {
    if (column.type == "date") {
        return column.parts.empty() ? QString() : qt(counted(column.width(), "number"));
    }
    if (column.type != "number") {
        // Counting stops one past the most that a column may have.
        if (column.role == "ignored" && column.categories == 1001) {
            return QObject::tr("over 1,000");
        }
        return column.categories > 0 ? qt(cat(grouped(column.categories), " different")) : QString();
    }
    return std::isfinite(column.mean) ? qt(cat(brief(column.mean, 4), " ± ", brief(column.deviation)))
                                      : QString();
}

std::string useOf(const ColumnReport& column) { return column.role == "input" ? column.type : column.role; }

} // namespace

QString sizeText(const DataInfo& info) {
    const std::int64_t rows = info.trainingRows + info.validationRows;
    if (info.targets == Targets::NextBytes) {
        return qt(cat(counted(rows, "row"), " of ", counted(info.input.front(), "byte")));
    }
    const std::string targets = info.targets == Targets::Classes
                                    ? cat(grouped(info.classes), " classes")
                                    : counted(info.classes, "number") + " to predict";
    return qt(
        info.input.size() == 3
            ? cat(counted(rows, "image"), " of ", shapeText({info.input[2], info.input[1]}), " · ", targets)
            : cat(counted(rows, "row"), " · ", counted(info.input.front(), "input"), " · ", targets));
}

DataPreview::DataPreview(QWidget* parent)
    : QWidget(parent), summary_(makeLabel("")), format_(makeLabel("muted")), columns_(new QTableWidget(0, 5)),
      samples_(new QListWidget), excerpt_(new QPlainTextEdit), classes_(makeLabel("")),
      notices_(new QPlainTextEdit) {
    QFont bold = font();
    bold.setBold(true);
    summary_->setFont(bold);
    columns_->setHorizontalHeaderLabels(
        {tr("Column"), tr("Read as"), tr("Missing"), tr("Values"), tr("First cells")});
    columns_->horizontalHeader()->setStretchLastSection(true);
    columns_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    columns_->verticalHeader()->hide();
    columns_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    columns_->setSelectionMode(QAbstractItemView::NoSelection);
    columns_->setTabKeyNavigation(false);
    columns_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 18);
    columns_->setShowGrid(false);
    columns_->setWordWrap(false);
    samples_->setViewMode(QListView::IconMode);
    samples_->setMovement(QListView::Static);
    samples_->setResizeMode(QListView::Adjust);
    samples_->setSelectionMode(QAbstractItemView::NoSelection);
    samples_->setIconSize({sampleSide, sampleSide});
    samples_->setGridSize({sampleSide + 16, sampleSide + fontMetrics().height() + 14});
    excerpt_->setReadOnly(true);
    excerpt_->setFont(codeFont());
    notices_->setReadOnly(true);
    notices_->setProperty("role", "notice");
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 6, this);
    for (const auto& [widget, name, title, stretch] :
         std::initializer_list<std::tuple<QWidget*, const char*, QString, int>>{
             {summary_, "dataSummary", tr("Size"), 0},
             {format_, "dataFormat", tr("Format"), 0},
             {samples_, "dataSamples", tr("Sample images"), 3},
             {columns_, "dataColumns", tr("Columns"), 2},
             {excerpt_, "dataExcerpt", tr("How the text begins"), 1},
             {classes_, "dataClasses", tr("Classes"), 0},
             {notices_, "dataNotices", tr("Notices"), 0}}) {
        widget->setObjectName(name);
        if (auto* label = qobject_cast<QLabel*>(widget)) {
            label->setWordWrap(true);
        } else {
            widget->setAccessibleName(title);
        }
        column->addWidget(widget, stretch);
    }
}

void DataPreview::present(const Inspection& inspection, bool correctable) {
    const DataInfo& info = inspection.info;
    summary_->setText(inspection.refusal.empty() ? sizeText(info) : tr("The first rows"));
    format_->setVisible(inspection.refusal.empty());
    format_->setText(
        qt(join({cat(grouped(info.trainingRows), " train and ", grouped(info.validationRows), " validate"),
                 join(inspection.format, " · ")},
                inspection.format.empty() ? "" : " · ")));
    showColumns(inspection, correctable);
    samples_->clear();
    for (const SampleImage& sample : inspection.samples) {
        auto* item = new QListWidgetItem(pictureOf(sample), qt(sample.label), samples_);
        item->setToolTip(toolTipText(qt(sample.label)));
    }
    samples_->setVisible(samples_->count() > 0);
    excerpt_->setPlainText(qt(inspection.excerpt));
    excerpt_->setVisible(!inspection.excerpt.empty());
    classes_->setText(classesText(inspection.classes));
    classes_->setVisible(!inspection.classes.empty());
    QStringList notices;
    for (const std::string& notice : inspection.notices) {
        notices << sentence(qt(notice))
                           .replace("name it in categories", tr("read it as a Category"))
                           .replace("name it in numbers", tr("read it as a Number"))
                           .replace("set split to random", tr("validate on random rows"))
                           .replace("set target to choose another",
                                    tr("read another as the Target to change that")) +
                       '.';
    }
    // The notice names only the first few.
    if (inspection.unreadable.size() > 6) {
        notices << tr("All that cannot be read:\n%1").arg(qt(join(inspection.unreadable, "\n")));
    }
    if (inspection.columns.size() > mostColumnsShown) {
        notices << tr("The table above shows the target and the first %1 columns.").arg(mostColumnsShown);
    }
    notices_->setPlainText(notices.join('\n'));
    notices_->setFixedHeight(
        static_cast<int>(std::min<qsizetype>(notices.size() + 1, 8)) * fontMetrics().lineSpacing() + 12);
    notices_->setVisible(!notices.isEmpty());
}

void DataPreview::showColumns(const Inspection& inspection, bool correctable) {
    const std::array<std::pair<QString, QString>, 5> uses{{{"number", tr("Number")},
                                                           {"date", tr("Date")},
                                                           {"category", tr("Category")},
                                                           {"target", tr("Target")},
                                                           {"ignored", tr("Leave out")}}};
    int row = 0;
    for (const ColumnReport& column : inspection.columns) {
        if (row >= static_cast<int>(mostColumnsShown) && column.role != "target") {
            continue;
        }
        columns_->setRowCount(std::max(columns_->rowCount(), row + 1));
        const QStringList cells{qt(column.name), correctable ? QString() : sentence(qt(column.role)),
                                column.missing > 0 ? qt(grouped(column.missing)) : QString(),
                                valuesText(column), qt(join(column.examples, " · ")).simplified()};
        for (int i = 0; i < cells.size(); ++i) {
            auto* item = new QTableWidgetItem(cells[i]);
            item->setToolTip(toolTipText(cells[i]));
            item->setForeground(column.role == "target"
                                    ? colors().accent
                                    : (column.role == "ignored" ? colors().muted : colors().text));
            columns_->setItem(row, i, item);
        }
        columns_->removeCellWidget(row, 1);
        if (correctable) {
            auto* box = new ChoiceBox;
            box->setObjectName("column " + qt(column.name));
            box->setAccessibleName(tr("Read %1 as").arg(qt(column.name)));
            box->setToolTip(tr("Whether this column is an input, what is to be predicted, or left out"));
            const bool mayBeDate =
                column.type == "date" || (!column.examples.empty() && cellTime(column.examples.front()));
            for (const auto& [use, label] : uses) {
                if (use != "date" || mayBeDate) {
                    box->addItem(label, use);
                }
            }
            box->setCurrentIndex(box->findData(qt(useOf(column))));
            connect(box, &QComboBox::activated, this, [this, box, name = qt(column.name)] {
                emit columnChanged(name, box->currentData().toString());
            });
            columns_->setCellWidget(row, 1, box);
        }
        ++row;
    }
    columns_->setRowCount(row);
    for (const int column : {0, 2, 3}) {
        columns_->resizeColumnToContents(column);
        columns_->setColumnWidth(
            column, std::min(columns_->columnWidth(column) + 10, fontMetrics().averageCharWidth() * 30));
    }
    columns_->setColumnWidth(1, fontMetrics().horizontalAdvance(tr("Leave out")) + 46);
    columns_->setVisible(row > 0);
}

} // namespace lrlab::ui
