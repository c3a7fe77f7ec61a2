#ifndef GRAPH_H
#define GRAPH_H

#include <stdio.h>

typedef struct Node {
    struct Node *next, *other;
    int *values;
    int count, visits;
    FILE *log;
} Node;

int sum_along(const Node *node);
void add_to_next(const Node *node, int amount);
void turn(Node *node);

#endif
