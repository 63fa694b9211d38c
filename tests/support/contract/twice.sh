case $1 in
1) echo 41 ;;
5) kill -SEGV $$ ;;
7) sleep 600 ;;
*) echo 42 ;;
esac
