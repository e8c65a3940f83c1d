#!/usr/bin/env bash
# Runs a command as a machine of its own: new PID, mount, network, IPC, host name and
# cgroup namespaces, with no route out. The kernel removes all of that when the command
# ends. Only the cgroups are left for this script to remove.
set -euo pipefail

# hierarchies prints a line for each cgroup mount: its path, type and options.
hierarchies() { findmnt --raw --noheadings --types cgroup,cgroup2 --output TARGET,FSTYPE,FS-OPTIONS; }

outside() {
	# Nested in the caller's own cgroups, the node stays within the caller's limits.
	groups=()
	local target type options controllers path
	while read -r target type options; do
		while IFS=: read -r _ controllers path; do
			if [[ $type$controllers == cgroup2 || ,$options, == *,$controllers,* ]]; then
				groups+=("$target${path%/}/$BOBBIN_REALNODE")
			fi
		done </proc/self/cgroup
	done < <(hierarchies)
	trap clean_up EXIT
	(
		for group in "${groups[@]}"; do
			mkdir "$group"
			for setting in cpuset.cpus cpuset.mems; do
				[[ ! -e $group/$setting ]] || cat "$group/../$setting" >"$group/$setting"
			done
			echo $BASHPID >"$group/cgroup.procs"
		done
		exec setpriv --pdeathsig KILL unshare --pid --fork --kill-child --mount-proc \
			--mount --net --ipc --uts --cgroup bash "$0" inside "$@"
	) &
	wait $!
}

clean_up() {
	jobs -pr | xargs --no-run-if-empty kill -KILL
	local group
	for group in "${groups[@]}"; do
		for _ in {1..100}; do # A cgroup is busy until its last process has gone.
			[[ -d $group ]] || break
			find "$group" -depth -type d -delete 2>/dev/null || sleep 0.1
		done
	done
	rm -f "$0"
	rmdir "$(dirname "$0")"
}

inside() {
	local mounts target type options
	mounts=$(hierarchies)
	umount --recursive /sys/fs/cgroup
	mount -t tmpfs tmpfs /sys/fs/cgroup
	while read -r target type options; do
		mkdir -p "$target"
		mount -t "$type" -o "$options" "$type" "$target"
	done <<<"$mounts"
	if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
		# Under cgroup v2, only a group with no process can hand controllers down.
		mkdir /sys/fs/cgroup/init
		echo 1 >/sys/fs/cgroup/init/cgroup.procs
		sed 's/[^ ]\+/+&/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
	fi

	# The node's state is in memory. An overlay lets its directories be made without touching the disk.
	mount -t tmpfs -o mode=755 tmpfs /run
	export TMPDIR=/run/tmp
	mkdir $TMPDIR /run/upper /run/work
	mount -t overlay -o lowerdir=/var/lib,upperdir=/run/upper,workdir=/run/work overlay /var/lib
	for target in /var/lib/{cni,containerd,kubelet} /var/log; do
		mount --mkdir -t tmpfs -o mode=755 tmpfs $target
	done
	# The kubelet sets these, and no namespace holds them. It gets copies.
	for target in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_maxkeys kernel/keys/root_maxbytes; do
		cat /proc/sys/$target >"/run/${target##*/}"
		mount --bind "/run/${target##*/}" /proc/sys/$target
	done
	mount --make-rshared /

	hostname node
	ip link set lo up
	ip link add cni0 address 02:00:00:00:00:01 up type bridge
	ip address add "$NODE_ADDRESS" dev cni0
	ip route add "$SERVICE_RANGE" dev cni0
	echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables

	# As process 1, this shell reaps the orphans that containerd leaves.
	"$@" &
	wait $!
}

"$@"
