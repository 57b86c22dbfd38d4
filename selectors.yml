# A facet is its marts and all that they need. `cautious` keeps out the gates, which need every facet.
selectors:
  - name: aq_accuracy
    definition: {method: tag, value: aq_accuracy, parents: true, indirect_selection: cautious}
  - name: aq_credibility
    definition: {method: tag, value: aq_credibility, parents: true, indirect_selection: cautious}
  - name: aq_consistency
    definition: {method: tag, value: aq_consistency, parents: true, indirect_selection: cautious}
  - name: aq_workers
    definition: {method: tag, value: aq_workers, parents: true, indirect_selection: cautious}
  - name: aq_queues
    definition: {method: tag, value: aq_queues, parents: true, indirect_selection: cautious}
  - name: aq_gates
    definition: {method: tag, value: aq_gates, parents: true, indirect_selection: cautious}
