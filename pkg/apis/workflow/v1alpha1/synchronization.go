package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Synchronization lists the locks to hold while running.
type Synchronization struct {
	// Locks that admit one holder at a time.
	Mutexes []Mutex `json:"mutexes,omitempty"`

	// Locks that admit a set number of holders.
	Semaphores []SemaphoreRef `json:"semaphores,omitempty"`

	// A single lock that admits one holder at a time.
	//
	// Deprecated: Use mutexes.
	Mutex *Mutex `json:"mutex,omitempty"`

	// A single lock that admits a set number of holders.
	//
	// Deprecated: Use semaphores.
	Semaphore *SemaphoreRef `json:"semaphore,omitempty"`
}

// Mutex is a lock with one holder at a time.
type Mutex struct {
	// Name of the mutex.
	Name string `json:"name,omitempty"`

	// Namespace of the mutex. Defaults to the workflow's.
	Namespace string `json:"namespace,omitempty"`

	// Keeps the lock in the database, where several controllers can share it.
	Database bool `json:"database,omitempty"`
}

// SemaphoreRef names a lock with a set number of holders.
type SemaphoreRef struct {
	// ConfigMap key that holds the limit.
	ConfigMapKeyRef *corev1.ConfigMapKeySelector `json:"configMapKeyRef,omitempty"`

	// Database entry that holds the limit.
	Database *SyncDatabaseRef `json:"database,omitempty"`

	// Namespace of the semaphore. Defaults to the workflow's.
	Namespace string `json:"namespace,omitempty"`
}

// SyncDatabaseRef names a semaphore in the database.
type SyncDatabaseRef struct {
	// Key of the semaphore's limit.
	Key string `json:"key"`
}

// SynchronizationStatus reports on the locks of a workflow.
type SynchronizationStatus struct {
	// Mutexes held or waited for.
	Mutex *MutexStatus `json:"mutex,omitempty"`

	// Semaphores held or waited for.
	Semaphore *SemaphoreStatus `json:"semaphore,omitempty"`
}

// MutexStatus reports on the mutexes of a workflow.
type MutexStatus struct {
	// Mutexes that the workflow holds.
	// +listType=atomic
	Holding []MutexHolding `json:"holding,omitempty"`

	// Mutexes that the workflow waits for.
	// +listType=atomic
	Waiting []MutexHolding `json:"waiting,omitempty"`
}

// MutexHolding pairs a mutex with its holder.
type MutexHolding struct {
	// Full name of the mutex.
	Mutex string `json:"mutex,omitempty"`

	// Workflow or node that holds it.
	Holder string `json:"holder,omitempty"`
}

// SemaphoreStatus reports on the semaphores of a workflow.
type SemaphoreStatus struct {
	// Semaphores that the workflow holds.
	Holding []SemaphoreHolding `json:"holding,omitempty"`

	// Semaphores that the workflow waits for.
	Waiting []SemaphoreHolding `json:"waiting,omitempty"`
}

// SemaphoreHolding pairs a semaphore with its holders.
type SemaphoreHolding struct {
	// Full name of the semaphore.
	Semaphore string `json:"semaphore,omitempty"`

	// Workflows or nodes that hold it.
	// +listType=atomic
	Holders []string `json:"holders,omitempty"`
}

// NodeSynchronizationStatus reports on the lock that a node needs.
type NodeSynchronizationStatus struct {
	// Name of the lock that the node waits for.
	Waiting string `json:"waiting,omitempty"`
}
