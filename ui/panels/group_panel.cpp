#include "ui/panels/group_panel.h"

#include "core/base/input_error.h"
#include "core/project/group_edits.h"
#include "ui/models/group_model.h"
#include "ui/qt_text.h"
#include "ui/widgets/basics.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QTimer>

namespace lrlab::ui {
namespace {

constexpr int mostRowsInView = 5;

/// Pads cells to line up with the header, and edits those that offer a choice with a list.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const override {
        const QStringList choices = index.data(GroupModel::choicesRole).toStringList();
        if (choices.isEmpty()) {
            return QStyledItemDelegate::createEditor(parent, option, index);
        }
        auto* box = new ChoiceBox(parent);
        box->addItems(choices);
        connect(box, &QComboBox::activated, this, [self = const_cast<CellDelegate*>(this), box] {
            emit self->commitData(box);
            emit self->closeEditor(box);
        });
        // A list that opened during the double click would close again with its release.
        auto* opener = new QTimer(box);
        connect(opener, &QTimer::timeout, box, [opener, box] {
            if (QGuiApplication::mouseButtons() == Qt::NoButton) {
                opener->stop();
                box->showPopup();
            }
        });
        opener->start(10);
        return box;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, option.palette.highlight());
        }
        QStyleOptionViewItem plain = padded(option);
        plain.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus | QStyle::State_MouseOver);
        QStyledItemDelegate::paint(painter, plain, index);
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(option.palette.link().color());
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
    }

    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override {
        return QStyledItemDelegate::editorEvent(event, model, padded(option), index);
    }

private:
    static QStyleOptionViewItem padded(QStyleOptionViewItem option) {
        option.rect.adjust(5, 0, 0, 0);
        return option;
    }
};

void setUpTable(QTableView& table) {
    table.setObjectName("groups");
    table.setAccessibleName(QObject::tr("Layer groups"));
    table.setItemDelegate(new CellDelegate(&table));
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed |
                          QAbstractItemView::AnyKeyPressed);
    table.setTabKeyNavigation(false);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 11);
    QHeaderView& header = *table.horizontalHeader();
    header.setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header.setHighlightSections(false);
    header.setSectionsClickable(false);
    header.setDefaultSectionSize(table.fontMetrics().horizontalAdvance("0.00e-00") + 18);
    header.setMinimumSectionSize(table.fontMetrics().horizontalAdvance("Frozen") + 18);
    header.resizeSection(GroupModel::Optimizer, table.fontMetrics().horizontalAdvance("RMSprop") + 38);
    header.setSectionResizeMode(GroupModel::Layers, QHeaderView::Stretch);
}

} // namespace

GroupPanel::GroupPanel(Document& document, QWidget* parent)
    : QFrame(parent), document_(document), table_(new QTableView) {
    setProperty("role", "card");
    auto* model = new GroupModel(document, this);
    table_->setModel(model);
    setUpTable(*table_);

    QBoxLayout* buttons = makeBox(QBoxLayout::LeftToRight, {2, 0, 8, 2}, 6);
    addButton(buttons, "addGroup", tr("+ Add group"), tr("Makes a group of the selected group's first layer"),
              addGroup);
    addButton(buttons, "splitByLayer", tr("Split by layer"), tr("Makes a group of each layer"),
              [](const Plan& plan, std::size_t) { return splitByLayer(plan); });
    addButton(buttons, "splitBodyAndHead", tr("Body and head"),
              tr("Makes the last layer one group and the rest another"),
              [](const Plan& plan, std::size_t) { return splitBodyAndHead(plan); });
    remove_ = addButton(buttons, "removeGroup", tr("Remove"),
                        tr("Hands the selected group's layers to its neighbour"), removeGroup);
    QLabel* hint = makeLabel("muted", tr("Double-click a cell to change it"));
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    buttons->addWidget(hint, 1);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {4, 2, 4, 2}, 2, this);
    column->addWidget(table_, 1);
    column->addLayout(buttons);
    table_->setMinimumHeight(table_->horizontalHeader()->sizeHint().height() + table_->rowHeight(0));

    connect(model, &GroupModel::refused, this, &GroupPanel::problem);
    connect(model, &GroupModel::modelReset, this, &GroupPanel::rowCountChanged, Qt::QueuedConnection);
    connect(&document, &Document::changed, this, &GroupPanel::followDocument);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                document_.selectGroup(static_cast<std::size_t>(current.row()));
            });
    followDocument();
}

QPushButton* GroupPanel::addButton(QBoxLayout* row, const char* name, const QString& text,
                                   const QString& toolTip, const Edit& edit) {
    QPushButton* button = makeButton(name, "link", text, toolTip);
    connect(button, &QPushButton::clicked, this, [this, text, edit] {
        try {
            document_.edit(QString(text).remove("+ "), edit(document_.plan(), document_.selectedGroup()));
        } catch (const InputError& error) {
            emit problem(sentence(qt(error.what())));
        }
    });
    row->addWidget(button);
    return button;
}

void GroupPanel::followDocument() {
    remove_->setEnabled(document_.plan().groups.size() > 1);
    if (const auto row = static_cast<int>(document_.selectedGroup()); table_->currentIndex().row() != row) {
        table_->setCurrentIndex(table_->model()->index(row, 0));
    }
}

QSize GroupPanel::sizeHint() const {
    const int rows =
        std::min(table_->model()->rowCount(), window()->height() < 800 ? mostRowsInView - 2 : mostRowsInView);
    const int chrome = table_->horizontalHeader()->sizeHint().height() + remove_->sizeHint().height() + 14;
    return {QFrame::sizeHint().width(), chrome + rows * table_->rowHeight(0)};
}

} // namespace lrlab::ui
