/* Finding statistics: in a model's TAC_STATE, and among the values that its TAC_SAVE saves. */
#ifndef TACTUS_STATISTICS_SURVEY_H
#define TACTUS_STATISTICS_SURVEY_H

#include "base/buffer.h"

#include <tactus/results.h>

/* Set `visit`, survey, and free `path`. If that has a status, the paths were incomplete. */
typedef struct tac__survey {
    void (*visit)(struct tac__survey *survey, tac_statistic_kind kind, void *statistic);
    tac__model *model;
    tac__buffer path; /* of the statistic that is being visited, with no zero after it */
} tac__survey;

/* Visits every statistic, in the order of models. For the host. */
void tac__survey_all(tac__survey *survey, const tac_sim *sim);

/* Visits only those that one model's hook saves. */
void tac__survey_saved(tac__survey *survey, tac__model *model);

const tac_type *tac__statistic_type(tac_statistic_kind kind);

bool tac__is_statistic(const tac_type *type);

/* Whether it is one, or has one among its parts. */
bool tac__holds_statistics(const tac_type *type);

#endif
